import * as vscode from "vscode";
import { inform } from "../editor/notices";
import { argumentFor } from "../editor/sources";
import type { Diffs } from "../passes/diffs";
import type { Change, FunctionComparison, Sides } from "../passes/protocol";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import type { ToolOutput } from "../text/tool-output";
import { AS_IT_IS, pickBase } from "./base-picker";
import type { CauseView, Node } from "./cause-view";

const ORIGINS: Record<Change["origin"], string> = {
  input: "from the text",
  target: "from the target",
  "middle-end": "from the middle end",
  "back-end": "from the back end",
  both: "from both ends",
  unknown: "",
};

/** Shows what differs from a base, and leads from each figure to the diffs behind it. */
export class Comparisons {
  constructor(
    private readonly connection: Connection,
    private readonly view: CauseView,
    private readonly diffs: Diffs,
    private readonly output: ToolOutput,
  ) {}

  async choose(document: vscode.TextDocument): Promise<void> {
    const base = await pickBase(document, this.connection);
    if (base !== undefined) {
      await this.show(document, { ...argumentFor(document), base });
    }
  }

  async pin(document: vscode.TextDocument): Promise<void> {
    const base = await pickBase(document, this.connection, [AS_IT_IS]);
    if (base !== undefined) {
      const { text } = await this.connection.ask("irlens.pinBase", {
        ...argumentFor(document),
        base,
      });
      inform(text);
    }
  }

  async unpin(document: vscode.TextDocument): Promise<void> {
    await this.connection.ask("irlens.unpinBase", argumentFor(document));
  }

  /** Without a base it is the pinned one. With a position, only that function is compared. */
  async show(document: vscode.TextDocument, argument: Argument): Promise<void> {
    const answer = await this.connection.ask("irlens.compare", argument);
    const known = answer.functions?.[0];
    const rows = answer.changes.map((change, index): Node => {
      const about = { ...argumentFor(document), base: argument.base, run: change.run };
      const own = { ...about, function: change.function, figure: change.figure };
      return {
        label: `${change.base} → ${change.value} ${change.figure}`,
        description: `${change.title ?? change.function} ${ORIGINS[change.origin]}, on ${change.runTitle}`,
        icon: iconOf(change),
        children: async () => this.details(document, own, known ?? (await this.detailOf(own))),
        expanded: index === 0,
      };
    });
    const gaps = answer.uncompared.map((gap): Node => ({
      label: gap.function ?? "Not compared",
      description: gap.message,
      icon: new vscode.ThemeIcon("question"),
    }));
    await this.view.show("Comparison", [answer.summary, ...(answer.notes ?? [])].join(" "), [
      ...rows,
      ...gaps,
    ]);
  }

  private async detailOf(argument: Argument): Promise<FunctionComparison> {
    const answer = await this.connection.ask("irlens.compare", argument);
    const detail = answer.functions?.[0];
    if (detail === undefined) {
      throw new Error(answer.uncompared[0]?.message ?? answer.summary);
    }
    return detail;
  }

  private details(
    document: vscode.TextDocument,
    argument: Argument,
    { function: name, summary, firstPass, ir, assembly }: FunctionComparison,
  ): Node[] {
    const diff = (label: string, sides: () => Promise<Sides>): Node => ({
      label,
      icon: new vscode.ThemeIcon("diff"),
      open: async () => {
        const { base, value, language } = await sides();
        const side = (title: string, text: string) => ({
          title: `${name} ${title}`,
          text,
          language,
        });
        await this.diffs.open(`${name}: ${label}`, side("base", base), side("now", value));
      },
    });
    const first = firstPass
      ? diff(`First after ${firstPass.pass}`, () => Promise.resolve(firstPass))
      : { label: summary, icon: new vscode.ThemeIcon("info") };
    const { base } = argument;
    const reduce: Node = {
      label: "Reduce to a small module that still differs",
      icon: new vscode.ThemeIcon("fold"),
      open: () => this.output.reduce(document, argument),
    };
    const sameText = base !== undefined && (base.uri ?? base.revision) === undefined;
    return [
      { ...first, tooltip: summary },
      diff("Optimised IR", () => Promise.resolve(ir)),
      diff("Assembly", () => Promise.resolve(assembly)),
      diff("Assembly, but for registers", async () => {
        const hidden = await this.detailOf({ ...argument, hideRegisters: true });
        return hidden.assembly;
      }),
      ...(sameText ? [reduce] : []),
    ];
  }
}

function iconOf({ worse, base, value }: Change): vscode.ThemeIcon {
  const colour = worse ? new vscode.ThemeColor("charts.red") : undefined;
  return new vscode.ThemeIcon(value > base ? "arrow-up" : "arrow-down", colour);
}
