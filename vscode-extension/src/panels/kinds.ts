import type * as vscode from "vscode";
import { messageOf } from "../editor/notices";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import type { ResourcesPage } from "./messages";

/** What sets one panel apart from the others. */
export interface Kind {
  title: string;
  ask(
    connection: Connection,
    argument: Argument,
    token: vscode.CancellationToken,
  ): Promise<unknown>;
  /** What it says while it waits for tools. */
  waiting?: string;
  /** One that compiles many times stays with its function. */
  followsCursor: boolean;
}

export const KINDS = {
  frame: {
    title: "Frame",
    ask: (connection, argument, token) => connection.ask("irlens.frame", argument, token),
    followsCursor: true,
  },
  graph: {
    title: "Control Flow",
    ask: (connection, argument, token) => connection.ask("irlens.graph", argument, token),
    followsCursor: true,
  },
  resources: {
    title: "Resources",
    ask: askResources,
    waiting: "Counting the live registers…",
    followsCursor: true,
  },
  whatIf: {
    title: "What If",
    ask: (connection, argument, token) => connection.ask("irlens.whatIf", argument, token),
    waiting: "Compiling with each change…",
    followsCursor: false,
  },
  acrossTargets: {
    title: "Across Targets",
    ask: (connection, argument, token) => connection.ask("irlens.acrossTargets", argument, token),
    waiting: "Compiling for each target…",
    followsCursor: false,
  },
  timeline: {
    title: "Timeline",
    ask: (connection, argument, token) =>
      connection.ask("irlens.passList", { ...argument, times: true }, token),
    waiting: "Running the passes…",
    followsCursor: false,
  },
} satisfies Record<string, Kind>;

/** The figures that are known still stand where the module has an error, and so no pressure. */
async function askResources(
  connection: Connection,
  argument: Argument,
  token: vscode.CancellationToken,
): Promise<ResourcesPage> {
  const chart = await connection.ask("irlens.pressure", argument, token).then(
    (pressure) => ({ pressure }),
    (failure: unknown) => ({ whyNoPressure: messageOf(failure) }),
  );
  const { resources } = await connection.ask("irlens.resources", argument, token);
  return { resources, ...chart };
}
