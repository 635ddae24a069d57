import * as vscode from "vscode";
import type { CurrentSource } from "../editor/current-source";
import { withProgress } from "../editor/notices";
import { columnBeside } from "../editor/sources";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import type { ReadOnlyTexts } from "../text/read-only-texts";
import type { PassDiff } from "./protocol";

/** A pass of a function's list, and where in its diff to look. */
export interface StepPlace {
  step: number;
  pass: string;
  lineBefore?: number | undefined;
  lineAfter?: number | undefined;
}

/** One side of a diff. */
export interface Side {
  title: string;
  text: string;
  language: string;
}

/** Opens two texts of a function side by side. */
export class Diffs {
  private opened = 0;

  constructor(
    private readonly connection: Connection,
    private readonly texts: ReadOnlyTexts,
    private readonly current: CurrentSource,
  ) {}

  /** Fetches the step of the function and run that the argument names. */
  async ofStep(argument: Argument, place: StepPlace): Promise<void> {
    const diff = await withProgress(`Running the passes up to ${place.pass}`, (token) =>
      this.connection.ask("irlens.passDiff", { ...argument, step: place.step }, token),
    );
    if (diff.pass !== place.pass) {
      throw new Error("The file has been edited, and its passes are others now. Ask again.");
    }
    await this.ofPass(diff, place);
  }

  async ofPass({ pass, machine, before, after }: PassDiff, place: StepPlace): Promise<void> {
    // Instruction selection makes machine IR of IR.
    const wasMachine = machine && before.startsWith("#");
    await this.open(
      `${place.step}. ${pass}`,
      { title: `before ${pass}`, text: before, language: wasMachine ? "mir" : "llvm" },
      { title: `after ${pass}`, text: after, language: machine ? "mir" : "llvm" },
      place.lineAfter ?? lineNear(before, after, place.lineBefore),
    );
  }

  async open(title: string, left: Side, right: Side, line?: number): Promise<void> {
    this.opened++;
    const uris = [left, right].map((side) => {
      const uri = this.texts.uriFor(side.title, side.language, `diff ${this.opened}`);
      this.texts.set(uri, side.text);
      return uri;
    });
    const source = this.current.editor?.document;
    // The focus stays in the tree, so that the keyboard can step through the passes.
    await vscode.commands.executeCommand("vscode.diff", ...uris, title, {
      // In the same column it would close a source that is only previewed.
      viewColumn: source && columnBeside(source),
      preserveFocus: true,
      preview: true,
      selection: line === undefined ? undefined : new vscode.Range(line, 0, line + 1, 0),
    });
  }
}

/** Only the right side can be scrolled to. A removed line was after the last one above it that stays. */
function lineNear(before: string, after: string, removed: number | undefined): number | undefined {
  if (removed === undefined) {
    return undefined;
  }
  const kept = new Map(after.split("\n").map((text, line) => [text, line]));
  const above = before.split("\n").slice(0, removed);
  return kept.get(above.findLast((text) => text.trim() !== "" && kept.has(text)) ?? "") ?? 0;
}
