import { posix } from "node:path";
import * as vscode from "vscode";
import { withProgress } from "../editor/notices";
import type { Diffs, StepPlace } from "../passes/diffs";
import type { Listed, PassSource } from "../passes/pass-source";
import type { Connection } from "../server/connection";
import { chooseLog, unsavedText } from "./logs";

/** The passes that changed one function, as a log of IR dumps shows them. */
export class LogPasses implements PassSource {
  private constructor(
    private readonly log: vscode.Uri,
    private readonly name: string,
    private readonly connection: Connection,
    private readonly diffs: Diffs,
  ) {}

  /** Has the user pick a log, unless one is given or active, and one of its functions. */
  static async choose(
    given: vscode.Uri | undefined,
    connection: Connection,
    diffs: Diffs,
  ): Promise<LogPasses | undefined> {
    const log = await chooseLog(given);
    if (log === undefined) {
      return undefined;
    } else if (unsavedText(log) !== undefined) {
      throw new Error("Save the log first. Its dumps are read from the disk when they are needed.");
    }
    const { functions } = await withProgress("Indexing the log", (token) =>
      connection.ask("irlens.logFunctions", { uri: log.toString() }, token),
    );
    const name =
      functions.length === 1
        ? functions[0]
        : await vscode.window.showQuickPick(functions, { placeHolder: "A function of the log" });
    return name === undefined ? undefined : new LogPasses(log, name, connection, diffs);
  }

  async list(token: vscode.CancellationToken): Promise<Listed> {
    const argument = { uri: this.log.toString(), function: this.name };
    const { passes } = await this.connection.ask("irlens.logPasses", argument, token);
    return {
      name: this.name,
      where: posix.basename(this.log.path),
      passes: passes.map(({ step, title, machine }) => ({
        step,
        pass: title,
        machine,
        tool: machine ? "Machine IR" : "IR",
      })),
    };
  }

  async open(place: StepPlace): Promise<void> {
    const argument = { uri: this.log.toString(), function: this.name, step: place.step };
    const diff = await withProgress("Reading the log", (token) =>
      this.connection.ask("irlens.logPassDiff", argument, token),
    );
    if (diff.title !== place.pass) {
      throw new Error("The log has changed, and its passes are others now. Ask again.");
    }
    await this.diffs.ofPass({ ...diff, pass: diff.title }, place);
  }
}
