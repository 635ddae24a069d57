import * as vscode from "vscode";
import type { AssemblyViews } from "./assembly/assembly-views";
import type { Comparisons } from "./causes/comparisons";
import type { Stories } from "./causes/stories";
import type { Offer } from "./server/connection";
import type { CheckUpdates } from "./text/check-updates";
import type { ToolOutput } from "./text/tool-output";

interface Views {
  assembly: AssemblyViews;
  output: ToolOutput;
  checks: CheckUpdates;
  stories: Stories;
  comparisons: Comparisons;
}

/** Answers a lens or a code action in the extension's own views, not in a file of the server's. */
export async function takeOffer(
  { command, argument }: Offer,
  { assembly, output, checks, stories, comparisons }: Views,
): Promise<unknown> {
  const source = await vscode.workspace.openTextDocument(vscode.Uri.parse(argument.uri));
  switch (command) {
    case "irlens.compile":
      return assembly.open(source, argument);
    case "irlens.updateChecks":
      return checks.update(source, argument);
    case "irlens.checkOutput":
      return checks.showOutput(source, argument);
    case "irlens.crashCommand":
      return output.copyCrashCommand(argument);
    case "irlens.reduce":
      return output.reduce(source, argument);
    case "irlens.extractMir":
      return output.extractMir(source, argument);
    case "irlens.blame":
      return stories.blame(argument);
    case "irlens.bisect":
      return stories.bisect(argument);
    case "irlens.compare":
      return comparisons.show(source, argument);
    case "irlens.splitFunctions":
    case "irlens.runLineOutput":
    case "irlens.crashInput":
    case "irlens.crashLog":
      return output.show(command, source, argument);
    default:
      throw new Error(`This version of the extension has no view for ${command}.`);
  }
}
