import * as vscode from "vscode";
import { inform, withProgress } from "../editor/notices";
import { columnBeside, MACHINE_IR, stemOf } from "../editor/sources";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import type { ReadOnlyTexts } from "./read-only-texts";

const VIEWS = {
  "irlens.splitFunctions": { title: "split", progress: "Splitting the coroutine" },
  "irlens.runLineOutput": { title: "run", progress: "Reading the RUN line's output" },
  "irlens.crashInput": { title: "crash-input", progress: "Finding the failing pass" },
  "irlens.crashLog": { title: "crash-log", progress: "Reproducing the failure" },
};

/** Brings the user the texts that LLVM's tools give once, and that do not follow edits. */
export class ToolOutput {
  constructor(
    private readonly connection: Connection,
    private readonly texts: ReadOnlyTexts,
  ) {}

  async show(
    command: keyof typeof VIEWS,
    source: vscode.TextDocument,
    argument: Argument,
  ): Promise<void> {
    const { title, progress } = VIEWS[command];
    const { text, language, runTitle } = await withProgress(progress, (token) =>
      this.connection.ask(command, argument, token),
    );
    const uri = this.texts.uriFor(`${stemOf(source)}.${title}`, language, argument.uri, runTitle);
    this.texts.set(uri, text === "" ? "The tools printed nothing.\n" : text);
    await vscode.window.showTextDocument(uri, {
      viewColumn: columnBeside(source),
      preserveFocus: true,
    });
  }

  async copyCrashCommand(argument: Argument): Promise<void> {
    const { text } = await withProgress("Reproducing the failure", (token) =>
      this.connection.ask("irlens.crashCommand", argument, token),
    );
    await vscode.env.clipboard.writeText(text);
    inform("The command that reproduces the failure is on the clipboard.");
  }

  /** The server reports the progress. The result is editable, as it is the start of a test. */
  async reduce(source: vscode.TextDocument, argument: Argument): Promise<void> {
    const { text, language } = await this.connection.ask("irlens.reduce", argument);
    const reduced = await vscode.workspace.openTextDocument({ language, content: text });
    await vscode.window.showTextDocument(reduced, columnBeside(source));
  }

  /** The result is editable too, and has its RUN line. */
  async extractMir(source: vscode.TextDocument, argument: Argument): Promise<void> {
    const { text } = await withProgress("Extracting the machine IR", (token) =>
      this.connection.ask("irlens.extractMir", argument, token),
    );
    const test = await vscode.workspace.openTextDocument({ language: MACHINE_IR, content: text });
    await vscode.window.showTextDocument(test, columnBeside(source));
  }
}
