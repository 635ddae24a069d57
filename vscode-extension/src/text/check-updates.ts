import * as vscode from "vscode";
import { inform, withProgress } from "../editor/notices";
import { columnBeside, MACHINE_IR, stemOf } from "../editor/sources";
import type { Argument, CheckUpdate } from "../protocol";
import type { Connection } from "../server/connection";
import type { ReadOnlyTexts } from "./read-only-texts";

const REPLACE = "Replace";

/** Puts new CHECK lines into a test, and shows what a failing one was looking at. */
export class CheckUpdates {
  constructor(
    private readonly connection: Connection,
    private readonly texts: ReadOnlyTexts,
  ) {}

  async update(source: vscode.TextDocument, argument: Argument): Promise<void> {
    const update = await withProgress("Writing checks", (token) =>
      this.connection.ask("irlens.updateChecks", argument, token),
    );
    if (update.edits.length === 0) {
      inform("The checks are up to date.");
      return;
    }
    if (update.handWritten && !(await this.confirm(source, update))) {
      return;
    }
    if (source.version !== update.version) {
      throw new Error("The file was edited meanwhile, so its checks stay as they are.");
    }
    const edit = new vscode.WorkspaceEdit();
    for (const { range, newText } of update.edits) {
      const { start, end } = range;
      const lines = new vscode.Range(start.line, start.character, end.line, end.character);
      edit.replace(source.uri, lines, newText);
    }
    await vscode.workspace.applyEdit(edit);
    update.notes.forEach(inform);
  }

  async showOutput(source: vscode.TextDocument, argument: Argument): Promise<void> {
    const output = await this.connection.ask("irlens.checkOutput", argument);
    const uri = this.texts.uriFor(
      `${stemOf(source)}.actual`,
      output.language,
      // A new key makes a new document, so the selection cannot meet an older text.
      `${argument.uri} ${source.version}`,
      `RUN line ${output.runLine + 1}`,
    );
    this.texts.set(uri, output.text);
    const document = await vscode.workspace.openTextDocument(uri);
    const line = Math.min(output.nearestLine ?? output.line, document.lineCount - 1);
    await vscode.window.showTextDocument(document, {
      viewColumn: columnBeside(source),
      selection: document.lineAt(line).range,
      preserveFocus: true,
    });
  }

  private async confirm(source: vscode.TextDocument, update: CheckUpdate): Promise<boolean> {
    const key = `${source.uri.toString()} ${update.version} ${update.edits.length}`;
    const language = source.languageId === MACHINE_IR ? "mir" : "llvm";
    const preview = this.texts.uriFor(`${stemOf(source)}.updated`, language, key);
    this.texts.set(preview, update.updated);
    await vscode.commands.executeCommand("vscode.diff", source.uri, preview, "New checks");
    const answer = await vscode.window.showWarningMessage(
      "Replace the checks that were written by hand, as the diff shows?",
      REPLACE,
      "Keep",
    );
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(
        ({ input }) =>
          input instanceof vscode.TabInputTextDiff &&
          input.modified.toString() === preview.toString(),
      ),
    );
    return answer === REPLACE;
  }
}
