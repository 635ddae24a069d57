import * as vscode from "vscode";
import { messageOf, reportFailure, withoutLinks, withProgress } from "../editor/notices";
import { LatestRequest } from "../server/latest-request";
import type { Statuses } from "../server/statuses";
import type { Listed, PassSource } from "./pass-source";
import { OPEN_DIFF, PassTree, type Row } from "./pass-tree";

/** The side bar's view of what each pass did to a function. It follows edits while it is seen. */
export class PassExplorer implements vscode.Disposable {
  private readonly tree = new PassTree();
  private readonly view = vscode.window.createTreeView("irlens.passes", {
    treeDataProvider: this.tree,
  });
  private readonly request = new LatestRequest();
  private readonly listeners: vscode.Disposable;
  private shown: { source: PassSource; list: Listed; version: number | undefined } | undefined;
  private failure: string | undefined;
  private outdated = false;
  private filter = "";
  private matches = 0;

  constructor(statuses: Statuses) {
    this.listeners = vscode.Disposable.from(
      vscode.commands.registerCommand(OPEN_DIFF, (row: Row) =>
        this.source?.open(row).catch(reportFailure),
      ),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === this.source?.document && contentChanges.length > 0) {
          this.request.dispose();
          this.describe();
        }
      }),
      // Another pipeline or a rebuilt tool makes a document settle again, too.
      statuses.onSettled((document) => {
        this.outdated ||= document === this.source?.document;
        void this.follow();
      }),
      this.view.onDidChangeVisibility(() => this.follow()),
    );
  }

  get source(): PassSource | undefined {
    return this.shown?.source;
  }

  async explore(source: PassSource): Promise<void> {
    this.request.dispose();
    const version = source.document?.version;
    const list = await withProgress("Running the passes", (token) => source.list(token));
    this.show(source, list, version);
    await vscode.commands.executeCommand("setContext", "irlens.hasPasses", true);
    await vscode.commands.executeCommand("irlens.passes.focus");
  }

  async refresh(): Promise<void> {
    if (this.source !== undefined) {
      await this.explore(this.source);
    }
  }

  search(): void {
    const box = vscode.window.createInputBox();
    box.placeholder = "Part of a pass's name";
    box.value = this.filter;
    box.onDidChangeValue((value) => this.narrow(value.trim()));
    box.onDidAccept(() => box.hide());
    box.onDidHide(() => box.dispose());
    box.show();
  }

  narrow(filter: string): void {
    this.filter = filter;
    this.matches = this.tree.show(this.shown?.list ?? { passes: [] }, filter);
    void vscode.commands.executeCommand("setContext", "irlens.passesFiltered", filter !== "");
    this.describe();
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.listeners, this.request).dispose();
  }

  private show(source: PassSource, list: Listed, version: number | undefined): void {
    this.shown = { source, list, version };
    this.failure = undefined;
    this.narrow(this.filter);
  }

  private async follow(): Promise<void> {
    const { source } = this;
    if (source === undefined || !this.outdated || !this.view.visible) {
      return;
    }
    this.outdated = false;
    const version = source.document?.version;
    const outcome = await this.request.run((token) => source.list(token));
    if (outcome?.status === "fulfilled" && source === this.source) {
      this.show(source, outcome.value, version);
    } else if (outcome?.status === "rejected") {
      this.failure = messageOf(outcome.reason);
      this.describe();
    }
  }

  private describe(): void {
    if (this.shown === undefined) {
      return;
    }
    const { source, list, version } = this.shown;
    const sentences = [
      `Passes that changed ${list.name} on ${list.where}: ${list.passes.length}.`,
      list.ending,
      this.filter === "" ? undefined : `With "${this.filter}" in the name: ${this.matches}.`,
      version === source.document?.version ? undefined : "The file has been edited since.",
      this.failure,
    ];
    this.view.description = list.name;
    this.view.message = withoutLinks(sentences.filter(Boolean).join(" "));
  }
}
