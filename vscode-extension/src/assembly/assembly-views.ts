import * as vscode from "vscode";
import { inform, withProgress } from "../editor/notices";
import { columnBeside, editorsOf, stemOf } from "../editor/sources";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import type { Statuses } from "../server/statuses";
import { ReadOnlyTexts } from "../text/read-only-texts";
import { AssemblyView } from "./assembly-view";

const { One, Two, Three, Four, Five, Six } = vscode.ViewColumn;
const COLUMNS = [One, Two, Three, Four, Five, Six];

const REMEMBERED = "assemblyViews";

/** A view that was open when the window closed. */
interface Remembered {
  argument: Argument;
  column: number;
}

/** Opens views of assembly and optimised IR, and tells each of the editor's events that concern it. */
export class AssemblyViews implements vscode.Disposable {
  private readonly texts = new ReadOnlyTexts("irlens-assembly");
  private readonly views = new Map<string, AssemblyView>();
  private readonly listeners: vscode.Disposable;

  /** The views from before a reload whose IR has not compiled since. */
  private waiting: Remembered[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly statuses: Statuses,
    private readonly memory: vscode.Memento,
  ) {
    this.listeners = vscode.Disposable.from(
      statuses.onSettled((document) => {
        this.about(document).forEach((view) => view.invalidate());
        void this.retry(document);
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.views.forEach((view) => view.draw())),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        // A refresh of the assembly moves its cursor too, which must not scroll the IR.
        if (kind !== undefined || textEditor === vscode.window.activeTextEditor) {
          this.about(textEditor.document).forEach((view) => view.follow(textEditor));
        }
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) {
          this.about(document).forEach((view) =>
            view.source === document ? view.sourceEdited() : view.draw(),
          );
        }
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document.isClosed) {
          this.takeWaiting(document);
          this.about(document).forEach((view) =>
            view.source === document ? view.sourceClosed() : this.forget(view.uri),
          );
        }
      }),
      vscode.workspace.onDidOpenTextDocument((document) => {
        for (const view of this.views.values()) {
          if (view.argument.uri === document.uri.toString()) {
            view.source = document;
          }
        }
      }),
      vscode.window.tabGroups.onDidChangeTabs(() => this.remember()),
    );
  }

  async open(source: vscode.TextDocument, argument: Argument, column?: number): Promise<void> {
    const target = argument.emit === "ir" ? "optimised" : (argument.target ?? "default");
    const title = argument.emit === "ir" ? "Running opt" : `Compiling for ${target}`;
    const listing = await withProgress(title, (token) =>
      this.connection.ask("irlens.compile", argument, token),
    );
    const oneOfSeveral = (this.statuses.of(source)?.runs?.length ?? 0) > 1;
    const uri = this.texts.uriFor(
      `${stemOf(source)}.${oneOfSeveral ? listing.runTitle : target}`,
      listing.language,
      `${argument.uri} ${listing.run}${argument.diff === true ? " diff" : ""}`,
      listing.runTitle,
    );
    this.forget(uri);
    const view = new AssemblyView(uri, source, argument, listing, this.connection, this.texts);
    this.views.set(uri.toString(), view);
    const options = {
      viewColumn: column ?? this.columnFor(view),
      preserveFocus: true,
      preview: false,
    };
    if (listing.input === undefined) {
      await vscode.window.showTextDocument(uri, options);
    } else {
      const name = `${stemOf(source)}: ${listing.runTitle}`;
      await vscode.commands.executeCommand("vscode.diff", view.inputUri, uri, name, options);
    }
    view.scrollTo(argument.position?.line ?? 0);
    if (listing.version === source.version) {
      view.draw();
    } else {
      view.invalidate();
    }
  }

  /** The editor brings back no text of an extension's after a reload, only its empty column. */
  async restore(): Promise<void> {
    for (const view of this.memory.get<Remembered[]>(REMEMBERED, [])) {
      try {
        const source = await vscode.workspace.openTextDocument(vscode.Uri.parse(view.argument.uri));
        await withProgress("Waiting for LLVM", (token) => this.statuses.settle(source, token));
        await this.reopen(source, view);
      } catch {
        // The file is gone.
      }
    }
    if (this.waiting.length > 0) {
      inform("Some views come back once their IR compiles again.");
    }
  }

  async copyCommand(uri = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    await vscode.env.clipboard.writeText(this.at(uri).command);
    inform("The command that gives this text is on the clipboard.");
  }

  /** What asks the server about the line at the cursor of the active view. */
  argumentAtCursor(): Argument {
    const editor = vscode.window.activeTextEditor;
    return this.at(editor?.document.uri).argumentFor(editor?.selection.active.line ?? 0);
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.texts, ...this.views.values()).dispose();
  }

  private async reopen(source: vscode.TextDocument, view: Remembered): Promise<void> {
    await this.open(source, view.argument, view.column).catch(() => this.waiting.push(view));
    this.remember();
  }

  private async retry(source: vscode.TextDocument): Promise<void> {
    for (const view of this.takeWaiting(source)) {
      await this.reopen(source, view);
    }
  }

  private takeWaiting(source: vscode.TextDocument): Remembered[] {
    const own = this.waiting.filter(({ argument }) => argument.uri === source.uri.toString());
    this.waiting = this.waiting.filter((view) => !own.includes(view));
    return own;
  }

  /** Two runs of one file are opened to be compared, so one is not to cover the other. */
  private columnFor(view: AssemblyView): vscode.ViewColumn {
    const covered = this.about(view.source)
      .filter((other) => other.run !== view.run)
      .flatMap((other) => editorsOf(other.uri).map(({ viewColumn }) => viewColumn));
    const own = editorsOf(view.uri)[0]?.viewColumn;
    const first = columnBeside(view.source);
    const free = COLUMNS.find((column) => column >= first && !covered.includes(column));
    return own ?? (covered.includes(first) ? free : undefined) ?? first;
  }

  private remember(): void {
    const open = vscode.window.tabGroups.all.flatMap(({ tabs, viewColumn }) =>
      tabs.flatMap(({ input }): Remembered[] => {
        const isText = input instanceof vscode.TabInputText;
        const isDiff = input instanceof vscode.TabInputTextDiff;
        const uri = isText ? input.uri : isDiff ? input.modified : undefined;
        const view = this.views.get(uri?.toString() ?? "");
        return view ? [{ argument: { ...view.argument, run: view.run }, column: viewColumn }] : [];
      }),
    );
    void this.memory.update(REMEMBERED, [...open, ...this.waiting]);
  }

  private at(uri: vscode.Uri | undefined): AssemblyView {
    const view = this.views.get(uri?.toString() ?? "");
    if (view === undefined) {
      throw new Error("This view's source is closed. Open it and compile again.");
    }
    return view;
  }

  private about(document: vscode.TextDocument): AssemblyView[] {
    return [...this.views.values()].filter(
      (view) => view.source === document || view.uri.toString() === document.uri.toString(),
    );
  }

  private forget(uri: vscode.Uri): void {
    this.views.get(uri.toString())?.dispose();
    this.views.delete(uri.toString());
  }
}
