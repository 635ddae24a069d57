import * as vscode from "vscode";
import type { Listing } from "../protocol";

/** The colours on one view's assembly and on its IR. */
export class Marks implements vscode.Disposable {
  private readonly linked = tint("irlens.linkedLineBackground");
  private readonly spill = tint("irlens.spillBackground", "charts.red");
  private readonly reload = tint("irlens.reloadBackground", "charts.yellow");
  private readonly edge = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: new vscode.ThemeColor("charts.blue"),
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
    overviewRulerColor: new vscode.ThemeColor("charts.blue"),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  private readonly outdated = vscode.window.createTextEditorDecorationType({ opacity: "0.5" });
  private tinted = new Set<number>();

  /** Marks spills and reloads, and dims a listing that could not be renewed. */
  paint(editor: vscode.TextEditor, listing: Listing, failure: string | undefined): void {
    const { spillLines: spills, reloadLines: reloads } = listing;
    this.tinted = new Set([...spills, ...reloads]);
    editor.setDecorations(this.spill, spills.map(rangeOf));
    editor.setDecorations(this.reload, reloads.map(rangeOf));
    const range = new vscode.Range(0, 0, editor.document.lineCount, 0);
    const explain = (reason: string) =>
      new vscode.MarkdownString("**Out of date.** ").appendText(reason);
    editor.setDecorations(
      this.outdated,
      failure === undefined ? [] : [{ range, hoverMessage: explain(failure) }],
    );
  }

  linkSource(editor: vscode.TextEditor, lines: number[]): void {
    editor.setDecorations(this.edge, lines.map(rangeOf));
    editor.setDecorations(this.linked, lines.map(rangeOf));
  }

  /** A spill keeps its own colour, which a second tint would muddy. */
  linkAssembly(editor: vscode.TextEditor, lines: number[]): void {
    editor.setDecorations(this.edge, lines.map(rangeOf));
    editor.setDecorations(this.linked, lines.filter((line) => !this.tinted.has(line)).map(rangeOf));
  }

  dispose(): void {
    vscode.Disposable.from(
      this.linked,
      this.spill,
      this.reload,
      this.edge,
      this.outdated,
    ).dispose();
  }
}

/** Scrolls to the first of the lines, unless one of them can be seen already. */
export function bringIntoView(editor: vscode.TextEditor, lines: number[]): void {
  const seen = lines.some((line) =>
    editor.visibleRanges.some(({ start, end }) => start.line <= line && line < end.line),
  );
  if (!seen && lines[0] !== undefined) {
    editor.revealRange(rangeOf(lines[0]), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

function tint(background: string, ruler?: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(background),
    overviewRulerColor: ruler && new vscode.ThemeColor(ruler),
    overviewRulerLane: vscode.OverviewRulerLane.Right,
  });
}

function rangeOf(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}
