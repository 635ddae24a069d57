import type * as vscode from "vscode";
import type { Functions, Subject } from "../editor/functions";
import type { RunChoice } from "../editor/runs";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import type { Diffs, StepPlace } from "./diffs";
import type { PassList } from "./protocol";

/** A list of passes, with the words for its heading. */
export interface Listed extends PassList {
  name: string;
  /** The run, or the log. */
  where: string;
}

/** Where the side bar's passes come from. */
export interface PassSource {
  /** The text whose edits change the list, if there is one. */
  document?: vscode.TextDocument;
  list(token: vscode.CancellationToken): Promise<Listed>;
  open(place: StepPlace): Promise<void>;
}

/** The passes of one run on a function of an open document. */
export class RunPasses implements PassSource {
  constructor(
    readonly subject: Subject,
    readonly choice: RunChoice,
    private readonly services: { connection: Connection; functions: Functions; diffs: Diffs },
  ) {}

  get document(): vscode.TextDocument {
    return this.subject.document;
  }

  async argument(): Promise<Argument> {
    return { ...(await this.services.functions.argumentFor(this.subject)), ...this.choice };
  }

  async list(token: vscode.CancellationToken): Promise<Listed> {
    const { connection } = this.services;
    const answer = await connection.ask("irlens.passList", await this.argument(), token);
    return { ...answer, name: answer.title ?? this.subject.name, where: answer.runTitle };
  }

  async open(place: StepPlace): Promise<void> {
    await this.services.diffs.ofStep(await this.argument(), place);
  }
}
