import * as vscode from "vscode";

/** The file that a menu was opened on, else the active one, else one that the user picks. */
export async function chooseLog(given?: vscode.Uri): Promise<vscode.Uri | undefined> {
  // A very large file has a tab, but extensions get no document of it.
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const active = input instanceof vscode.TabInputText ? input.uri : undefined;
  const open = active !== undefined && ["file", "untitled"].includes(active.scheme);
  return (
    given ?? (open ? active : (await vscode.window.showOpenDialog({ openLabel: "Open Log" }))?.[0])
  );
}

/** The text of a document that the server would not find on the disk. */
export function unsavedText(uri: vscode.Uri): string | undefined {
  return vscode.workspace.textDocuments
    .find((each) => each.uri.toString() === uri.toString() && (each.isDirty || each.isUntitled))
    ?.getText();
}
