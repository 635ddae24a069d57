import * as vscode from "vscode";
import { messageOf } from "../editor/notices";
import { editorsOf } from "../editor/sources";
import type { Argument, Listing } from "../protocol";
import type { Connection } from "../server/connection";
import { LatestRequest } from "../server/latest-request";
import type { ReadOnlyTexts } from "../text/read-only-texts";
import { LineMap } from "./line-map";
import { bringIntoView, Marks } from "./marks";

/** What one run makes of a file, tied line by line to its IR. */
export class AssemblyView implements vscode.Disposable {
  private readonly marks = new Marks();
  private readonly request = new LatestRequest();
  private lines: LineMap;
  private wanted = false;
  private failure: string | undefined;

  constructor(
    readonly uri: vscode.Uri,
    public source: vscode.TextDocument,
    readonly argument: Argument,
    private listing: Listing,
    private readonly connection: Connection,
    private readonly texts: ReadOnlyTexts,
  ) {
    this.lines = new LineMap(listing.sourceLines);
    this.fill();
  }

  /** The other side of a diff. */
  get inputUri(): vscode.Uri {
    return this.uri.with({ fragment: "input" });
  }

  get run(): string {
    return this.listing.run;
  }

  get command(): string {
    return this.listing.command;
  }

  /** What asks the server about one of its lines. */
  argumentFor(line: number): Argument {
    if (this.listing.version !== this.source.version) {
      throw new Error("This view is of an earlier text. Wait for it to follow.");
    }
    return { ...this.argument, run: this.listing.run, line };
  }

  /** Compiles again, now or when the view is next seen. */
  invalidate(): void {
    this.wanted = true;
    this.draw();
  }

  sourceClosed(): void {
    this.request.dispose();
    this.failure = "Its source is closed. It follows that again once you open it.";
    this.draw();
  }

  /** Gives up the compilation of a text that is gone. */
  sourceEdited(): void {
    this.request.dispose();
    this.link();
  }

  draw(): void {
    const editors = editorsOf(this.uri);
    editors.forEach((editor) => this.marks.paint(editor, this.listing, this.failure));
    this.link();
    if (this.wanted && editors.length > 0 && !this.source.isClosed) {
      this.wanted = false;
      void this.compile();
    }
  }

  /** Marks what belongs to the cursor's line, and scrolls the other side to it. */
  follow(editor: vscode.TextEditor): void {
    const { source, assembly } = this.link(editor);
    if (editor.document === this.source) {
      editorsOf(this.uri).forEach((each) => bringIntoView(each, assembly));
    } else {
      editorsOf(this.source.uri).forEach((each) => bringIntoView(each, source));
    }
  }

  scrollTo(sourceLine: number): void {
    const line = this.listing.line ?? this.lines.assemblyFrom(sourceLine);
    editorsOf(this.uri).forEach((each) => bringIntoView(each, line === undefined ? [] : [line]));
  }

  dispose(): void {
    this.request.dispose();
    this.marks.dispose();
  }

  private fill(): void {
    this.texts.set(this.uri, this.listing.text);
    if (this.listing.input !== undefined) {
      this.texts.set(this.inputUri, this.listing.input);
    }
  }

  private link(leader = this.leader()): { source: number[]; assembly: number[] } {
    const cursor = leader?.selection.active.line ?? -1;
    const line = leader?.document === this.source ? cursor : this.lines.sourceOf(cursor);
    const usable =
      line !== undefined &&
      this.listing.version === this.source.version &&
      editorsOf(this.uri).length > 0;
    const assembly = usable ? this.lines.assemblyOf(line) : [];
    const source = usable && assembly.length > 0 ? [line] : [];
    editorsOf(this.uri).forEach((editor) => this.marks.linkAssembly(editor, assembly));
    editorsOf(this.source.uri).forEach((editor) => this.marks.linkSource(editor, source));
    return { source, assembly };
  }

  private leader(): vscode.TextEditor | undefined {
    const editors = [...editorsOf(this.source.uri), ...editorsOf(this.uri)];
    return editors.find((each) => each === vscode.window.activeTextEditor) ?? editors[0];
  }

  private async compile(): Promise<void> {
    const outcome = await this.request.run((token) =>
      this.connection.ask("irlens.compile", this.argument, token),
    );
    if (outcome === undefined) {
      return;
    }
    if (outcome.status === "fulfilled") {
      this.failure = undefined;
      this.listing = outcome.value;
      this.lines = new LineMap(this.listing.sourceLines);
      this.fill();
    } else {
      this.failure = messageOf(outcome.reason);
    }
    this.draw();
  }
}
