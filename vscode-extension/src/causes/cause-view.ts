import * as vscode from "vscode";
import { messageOf, reportFailure, withoutLinks } from "../editor/notices";

/** A line of an answer. Its children are fetched when it is opened. */
export interface Node {
  label: string;
  description?: string;
  tooltip?: string;
  icon?: vscode.ThemeIcon;
  open?: () => Promise<unknown>;
  children?: () => Promise<Node[]>;
  expanded?: boolean;
}

const OPEN = "irlens.openCause";

/** The side bar's view of the last answer to a question why: a history, a comparison or a blame. */
export class CauseView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  // The view subscribes as it is created.
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("irlens.causes", { treeDataProvider: this });
  private readonly command = vscode.commands.registerCommand(OPEN, (node: Node) =>
    node.open?.().catch(reportFailure),
  );
  private roots: Node[] = [];

  async show(title: string, message: string, roots: Node[]): Promise<void> {
    this.roots = roots;
    this.view.title = title;
    this.view.message = withoutLinks(message);
    this.changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "irlens.hasCauses", true);
    await vscode.commands.executeCommand("irlens.causes.focus");
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    const children = await parent
      ?.children?.()
      .catch((failure: unknown): Node[] => [
        { label: messageOf(failure), icon: new vscode.ThemeIcon("error") },
      ]);
    return children ?? this.roots;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const item = new vscode.TreeItem(node.label, stateOf(node));
    item.description = node.description;
    item.tooltip = node.tooltip ?? [node.label, node.description].filter(Boolean).join(" ");
    item.iconPath = node.icon;
    item.command = node.open && { command: OPEN, title: "Open", arguments: [node] };
    return item;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.command, this.changed).dispose();
  }
}

function stateOf({ children, expanded }: Node): vscode.TreeItemCollapsibleState {
  if (children === undefined) {
    return vscode.TreeItemCollapsibleState.None;
  }
  return expanded === true
    ? vscode.TreeItemCollapsibleState.Expanded
    : vscode.TreeItemCollapsibleState.Collapsed;
}
