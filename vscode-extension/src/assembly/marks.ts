import * as vscode from "vscode";

const SPILL = /\d+-byte (Folded )?Spill\b/;
const RELOAD = /\d+-byte (Folded )?Reload\b/;

/** The colours on lines of assembly and of IR. */
export class Marks implements vscode.Disposable {
  private readonly linked = vscode.window.createTextEditorDecorationType({
    ...wholeLine("irlens.linkedLineBackground", "charts.blue", vscode.OverviewRulerLane.Left),
    borderColor: new vscode.ThemeColor("charts.blue"),
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
  });
  private readonly spill = vscode.window.createTextEditorDecorationType(
    wholeLine("irlens.spillBackground", "charts.red", vscode.OverviewRulerLane.Right),
  );
  private readonly reload = vscode.window.createTextEditorDecorationType(
    wholeLine("irlens.reloadBackground", "charts.yellow", vscode.OverviewRulerLane.Right),
  );
  private readonly outdated = vscode.window.createTextEditorDecorationType({ opacity: "0.5" });

  link(editor: vscode.TextEditor, lines: number[]): void {
    editor.setDecorations(this.linked, lines.map(rangeOf));
  }

  /** Spills and reloads are the lines that `llc` comments as such. */
  paint(editor: vscode.TextEditor, failure: string | undefined): void {
    const lines = editor.document.getText().split("\n");
    const matching = (pattern: RegExp) =>
      lines.flatMap((text, line) => (pattern.test(text) ? [rangeOf(line)] : []));
    editor.setDecorations(this.spill, matching(SPILL));
    editor.setDecorations(this.reload, matching(RELOAD));
    const range = new vscode.Range(0, 0, lines.length, 0);
    const hoverMessage = new vscode.MarkdownString("**Out of date.** ").appendCodeblock(
      failure ?? "",
      "plaintext",
    );
    editor.setDecorations(this.outdated, failure === undefined ? [] : [{ range, hoverMessage }]);
  }

  dispose(): void {
    vscode.Disposable.from(this.linked, this.spill, this.reload, this.outdated).dispose();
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

function wholeLine(
  background: string,
  ruler: string,
  lane: vscode.OverviewRulerLane,
): vscode.DecorationRenderOptions {
  return {
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(background),
    overviewRulerColor: new vscode.ThemeColor(ruler),
    overviewRulerLane: lane,
  };
}

function rangeOf(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}
