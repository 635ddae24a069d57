import * as vscode from "vscode";
import type { PassList, Step } from "./protocol";

/** A step with what it added to the function's instructions. */
export interface Row extends Step {
  growth: number;
}

/** A tool's name, or a pass that it ran. */
type Entry = string | Row;

export const OPEN_DIFF = "irlens.openPassDiff";

/** The passes under their tools, narrowed to those whose names hold the filter. */
export class PassTree implements vscode.TreeDataProvider<Entry> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  private rows: Row[] = [];

  readonly onDidChangeTreeData = this.changed.event;

  /** Gives the number of passes that are left. */
  show({ start, passes }: PassList, filter: string): number {
    this.rows = passes
      .map((step, index) => {
        const before = (passes[index - 1] ?? start)?.instructions ?? step.instructions ?? 0;
        return { ...step, growth: (step.instructions ?? 0) - before };
      })
      .filter(({ pass }) => pass.toLowerCase().includes(filter.toLowerCase()));
    this.changed.fire(undefined);
    return this.rows.length;
  }

  getChildren(parent?: Entry): Entry[] {
    return parent === undefined
      ? [...new Set(this.rows.map(({ tool }) => tool))]
      : this.rows.filter(({ tool }) => tool === parent);
  }

  getTreeItem(entry: Entry): vscode.TreeItem {
    if (typeof entry === "string") {
      const tool = new vscode.TreeItem(entry, vscode.TreeItemCollapsibleState.Expanded);
      tool.description = String(this.getChildren(entry).length);
      return tool;
    }
    const { step, pass, growth, instructions } = entry;
    // The count comes first, as the side bar cuts a long name short.
    const count = growth === 0 ? "" : `${growth > 0 ? "+" : "−"}${Math.abs(growth)} `;
    const item = new vscode.TreeItem(`${step}. ${count}${pass}`);
    item.description = remarkOn(entry);
    item.tooltip =
      instructions === undefined
        ? pass
        : `${pass}: from ${instructions - growth} to ${instructions} instructions`;
    item.contextValue = entry.machine && entry.argument !== undefined ? "machinePass" : "pass";
    item.command = { command: OPEN_DIFF, title: "Open the diff", arguments: [entry] };
    return item;
  }
}

function remarkOn({ deletes, onlyRenumbers }: Step): string {
  if (deletes === true) {
    return "deletes it";
  }
  return onlyRenumbers === true ? "only attributes or metadata" : "";
}
