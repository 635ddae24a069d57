import * as vscode from "vscode";
import type { PassChange } from "../protocol";

export interface Step extends PassChange {
  /** Its place among the passes that changed the function, which tells repeated passes apart. */
  number: number;
}

/** A tool's name, or a pass that it ran. */
type Entry = string | Step;

export const OPEN_DIFF = "irlens.openPassDiff";

/** The passes under their tools, narrowed to those whose names hold the filter. */
export class PassTree implements vscode.TreeDataProvider<Entry> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  private steps: Step[] = [];

  readonly onDidChangeTreeData = this.changed.event;

  /** Gives the number of passes that are left. */
  show(changes: PassChange[], filter: string): number {
    this.steps = changes
      .map((change, index) => ({ ...change, number: index + 1 }))
      .filter(({ pass }) => pass.toLowerCase().includes(filter.toLowerCase()));
    this.changed.fire(undefined);
    return this.steps.length;
  }

  getChildren(parent?: Entry): Entry[] {
    return parent === undefined
      ? [...new Set(this.steps.map(({ tool }) => tool))]
      : this.steps.filter(({ tool }) => tool === parent);
  }

  getTreeItem(entry: Entry): vscode.TreeItem {
    if (typeof entry === "string") {
      const tool = new vscode.TreeItem(entry, vscode.TreeItemCollapsibleState.Expanded);
      tool.description = String(this.getChildren(entry).length);
      return tool;
    }
    const before = entry.before.trimEnd().split("\n").length;
    const after = entry.after.trimEnd().split("\n").length;
    const growth = after - before;
    const item = new vscode.TreeItem(`${entry.number}. ${entry.pass}`);
    item.description = growth === 0 ? "" : `${growth > 0 ? "+" : "−"}${Math.abs(growth)}`;
    item.tooltip = `${entry.pass}: from ${before} to ${after} lines`;
    item.command = { command: OPEN_DIFF, title: "Open the diff", arguments: [entry] };
    return item;
  }
}
