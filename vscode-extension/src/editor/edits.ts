import * as vscode from "vscode";
import type { Trial } from "../protocol";

/** Makes edits that were worked out for one version of a document, and for no other. */
export async function applyEdits(
  document: vscode.TextDocument,
  version: number,
  edits: Trial["edits"],
): Promise<void> {
  if (document.version !== version) {
    throw new Error("The file has changed since this was tried. The table is being renewed.");
  }
  const change = new vscode.WorkspaceEdit();
  for (const { line, column, endLine, endColumn, text } of edits) {
    change.replace(document.uri, new vscode.Range(line, column, endLine, endColumn), text);
  }
  if (!(await vscode.workspace.applyEdit(change))) {
    throw new Error("The file cannot be changed.");
  }
}
