import * as vscode from "vscode";
import type { CurrentSource } from "../editor/current-source";
import type { Statuses } from "../server/statuses";

/** Shows the toolchain and the targets of the current file, and whether LLVM is at work on it. */
export function showStatusItem(current: CurrentSource, statuses: Statuses): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 101);
  item.name = "irlens";
  const update = () => {
    const document = current.editor?.document;
    if (document === undefined) {
      item.hide();
      return;
    }
    if (statuses.serverIsDown) {
      item.text = "$(error) irlens stopped";
      item.tooltip = "Click to start the server again.";
      item.command = "irlens.restart";
    } else {
      const { toolchain, targets = [] } = statuses.of(document) ?? {};
      const settled = statuses.isSettled(document);
      const trusted = vscode.workspace.isTrusted;
      item.text = [
        settled ? "$(check)" : "$(sync~spin)",
        toolchain === undefined ? "irlens" : `LLVM ${toolchain}`,
        ...(targets.length > 0 ? ["·", targets.join(", ")] : []),
        ...(trusted ? [] : ["$(shield)"]),
      ].join(" ");
      item.tooltip = [
        settled ? "The findings are up to date." : "LLVM is working on this file.",
        ...(trusted ? [] : ["RUN lines do not run in Restricted Mode."]),
        "Click to change the targets, the pipeline or the toolchain.",
      ].join("\n");
      item.command = "irlens.configure";
    }
    item.show();
  };
  update();
  return vscode.Disposable.from(item, current.onChange(update), statuses.onChange(update));
}
