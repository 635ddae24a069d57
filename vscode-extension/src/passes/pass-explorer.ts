import * as vscode from "vscode";
import type { Functions, Subject } from "../editor/functions";
import { withoutLinks, withProgress } from "../editor/notices";
import type { OfRun, PassChange } from "../protocol";
import type { RunChoice } from "../editor/runs";
import type { Connection } from "../server/connection";
import type { ReadOnlyTexts } from "../text/read-only-texts";
import { OPEN_DIFF, PassTree, type Step } from "./pass-tree";

/** The side bar's view of what each pass did to a function. It is too costly to follow edits. */
export class PassExplorer implements vscode.Disposable {
  private readonly tree = new PassTree();
  private readonly view = vscode.window.createTreeView("irlens.passes", {
    treeDataProvider: this.tree,
  });
  private readonly listeners: vscode.Disposable;
  private run:
    | (OfRun & { subject: Subject; name: string; version: number; changes: PassChange[] })
    | undefined;
  private choice: RunChoice = {};
  private runs = 0;
  private filter = "";
  private matches = 0;

  constructor(
    private readonly connection: Connection,
    private readonly functions: Functions,
    private readonly texts: ReadOnlyTexts,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.commands.registerCommand(OPEN_DIFF, (step: Step) => this.openDiff(step)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.run?.subject.document) {
          this.describe();
        }
      }),
    );
  }

  async explore(subject: Subject, choice: RunChoice): Promise<void> {
    const { version } = subject.document;
    const argument = { ...(await this.functions.argumentFor(subject)), ...choice };
    const { passes, title, run, runTitle } = await withProgress(
      `Running the passes on ${subject.name}`,
      (token) => this.connection.ask("irlens.passes", argument, token),
    );
    this.run = { subject, name: title ?? subject.name, version, changes: passes, run, runTitle };
    this.choice = choice;
    this.runs++;
    this.narrow(this.filter);
    await vscode.commands.executeCommand("setContext", "irlens.hasPasses", true);
    await vscode.commands.executeCommand("irlens.passes.focus");
  }

  async refresh(): Promise<void> {
    if (this.run !== undefined) {
      await this.explore(this.run.subject, this.choice);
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
    this.matches = this.tree.show(this.run?.changes ?? [], filter);
    void vscode.commands.executeCommand("setContext", "irlens.passesFiltered", filter !== "");
    this.describe();
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.listeners).dispose();
  }

  private describe(): void {
    if (this.run !== undefined) {
      const { subject, name, version, changes, runTitle } = this.run;
      this.view.description = name;
      this.view.message = [
        `Passes that changed ${withoutLinks(`${name} on ${runTitle}`)}: ${changes.length}.`,
        ...(this.filter === "" ? [] : [`With "${this.filter}" in the name: ${this.matches}.`]),
        ...(version === subject.document.version ? [] : ["The file has been edited since."]),
      ].join(" ");
    }
  }

  private async openDiff(step: Step): Promise<void> {
    const sides = (["before", "after"] as const).map((side) => {
      const uri = this.texts.uriFor(
        `${side} ${step.pass}`,
        step.machine ? "mir" : "llvm",
        `${this.runs}.${step.number}`,
      );
      this.texts.set(uri, step[side]);
      return uri;
    });
    // The focus stays in the tree, so that the keyboard can step through the passes.
    await vscode.commands.executeCommand("vscode.diff", ...sides, `${step.number}. ${step.pass}`, {
      preserveFocus: true,
      preview: true,
    });
  }
}
