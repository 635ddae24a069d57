import * as vscode from "vscode";
import { withProgress } from "../editor/notices";
import type { Diffs } from "../passes/diffs";
import type { Story } from "../passes/protocol";
import type { Argument, Results } from "../protocol";
import type { Connection } from "../server/connection";
import type { CauseView, Node } from "./cause-view";

const ICONS: Record<Story["events"][number]["kind"], string> = {
  made: "diff-added",
  changed: "diff-modified",
  moved: "arrow-up",
  copied: "copy",
  replaced: "replace",
  removed: "diff-removed",
};

/** Shows which passes are behind an instruction or a figure, each with a way to its diff. */
export class Stories {
  constructor(
    private readonly connection: Connection,
    private readonly view: CauseView,
    private readonly diffs: Diffs,
  ) {}

  async history(argument: Argument): Promise<void> {
    const story = await withProgress("Following the instruction through the passes", (token) =>
      this.connection.ask("irlens.passHistory", argument, token),
    );
    await this.tell("History", argument, story);
  }

  async origin(argument: Argument): Promise<void> {
    const story = await withProgress("Following the line back through the passes", (token) =>
      this.connection.ask("irlens.passOrigin", argument, token),
    );
    await this.tell("Origin", argument, story);
  }

  /** The server reports the progress. */
  async blame(argument: Argument): Promise<void> {
    const answer = await this.connection.ask("irlens.blame", argument);
    const about = { uri: argument.uri, function: answer.function, run: answer.run };
    const culprits = answer.blame.map(({ pass, value, without, how, steps }): Node => {
      const diffs = steps.map((step): Node => ({
        label: `${step.step}. ${step.pass}`,
        icon: new vscode.ThemeIcon("diff"),
        open: () => this.diffs.ofStep(about, step),
      }));
      return {
        label: `${value} → ${without} without ${pass}`,
        tooltip: `To leave it out: ${how}`,
        open: diffs[0]?.open,
        children: diffs.length > 1 ? () => Promise.resolve(diffs) : undefined,
      };
    });
    await this.view.show("Blame", [answer.summary, ...answer.notes].join(" "), culprits);
  }

  async bisect(argument: Argument): Promise<void> {
    const { text } = await this.connection.ask("irlens.bisect", argument);
    await this.view.show("Bisection", text.trim(), []);
  }

  private async tell(
    title: string,
    { uri }: Argument,
    story: Results["irlens.passHistory"],
  ): Promise<void> {
    const about = { uri, function: story.function, run: story.run };
    const events = story.events.map(({ kind, step, description, ...place }): Node => ({
      label: step === undefined ? place.pass : `${step}. ${place.pass}`,
      description: description.replaceAll("`", ""),
      icon: new vscode.ThemeIcon(ICONS[kind]),
      open: step === undefined ? undefined : () => this.diffs.ofStep(about, { ...place, step }),
    }));
    const where = `${story.title ?? story.function} on ${story.runTitle}`;
    await this.view.show(title, `${story.verdict.replaceAll("`", "")} (${where})`, events);
  }
}
