import * as vscode from "vscode";
import type { Argument } from "../protocol";
import type { Statuses } from "../server/statuses";

/** Empty where there is nothing to choose. */
export type RunChoice = Pick<Argument, "run">;

/** Asks which run is meant, if the file has several, for a target or at all. */
export async function chooseRun(
  document: vscode.TextDocument,
  statuses: Statuses,
  target?: string,
): Promise<RunChoice | undefined> {
  const runs = (statuses.of(document)?.runs ?? []).filter(
    (run) => target === undefined || run.target === target,
  );
  if (runs.length < 2) {
    return {};
  }
  const picked = await vscode.window.showQuickPick(
    runs.map(({ id, title }) => ({ label: title, description: id })),
    { placeHolder: "Which run?" },
  );
  return picked && { run: picked.description };
}
