import * as vscode from "vscode";
import { inform, withProgress } from "../editor/notices";
import { goToLine, isSource } from "../editor/sources";
import type { InputArgument, LoggedFailure } from "../protocol";
import type { Connection } from "../server/connection";
import type { ReadOnlyTexts } from "../text/read-only-texts";
import { chooseLog, unsavedText } from "./logs";

/** Shows the failures of a log. A test opens, and so runs, only when the user picks it. */
export class Triage {
  private reports = 0;

  constructor(
    private readonly connection: Connection,
    private readonly texts: ReadOnlyTexts,
  ) {}

  async ofFile(given?: vscode.Uri): Promise<void> {
    const log = await chooseLog(given);
    if (log !== undefined) {
      await this.show({ uri: log.toString(), text: unsavedText(log) });
    }
  }

  async ofClipboard(): Promise<void> {
    await this.show({ text: await vscode.env.clipboard.readText() });
  }

  private async show(log: InputArgument): Promise<void> {
    const { failures, text } = await withProgress("Reading the log", (token) =>
      this.connection.ask("irlens.triage", log, token),
    );
    if (failures.length === 0) {
      inform(text);
      return;
    }
    const report = this.texts.uriFor("triage", "plaintext", String(++this.reports));
    this.texts.set(report, text);
    await vscode.window.showTextDocument(report, {
      viewColumn: vscode.ViewColumn.Two,
      preview: false,
    });
    const items = failures.flatMap((failure, index) =>
      failure.uri === undefined
        ? []
        : [{ label: failure.title, detail: failure.summary, uri: failure.uri, failure, index }],
    );
    const picked =
      items.length === 0
        ? undefined
        : await vscode.window.showQuickPick(items, {
            placeHolder: "Open a test, and see whether it fails here",
            matchOnDetail: true,
          });
    if (picked !== undefined) {
      await this.tryHere(picked.uri, picked.failure, { ...log, index: picked.index });
    }
  }

  private async tryHere(uri: string, failure: LoggedFailure, log: InputArgument): Promise<void> {
    const test = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    await goToLine(test, Math.max(0, (failure.runLine ?? failure.checkLine ?? 1) - 1));
    if (!isSource(test)) {
      inform("It was not tried, as irlens does not run this kind of test.");
      return;
    }
    const { text } = await withProgress("Running the test", (token) =>
      this.connection.ask("irlens.reproduce", { ...log, test: test.uri.toString() }, token),
    );
    inform(text);
  }
}
