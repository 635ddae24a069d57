import * as vscode from "vscode";
import { applyEdits } from "../editor/edits";
import { inform, withProgress } from "../editor/notices";
import { BITCODE_SCHEME, isSource } from "../editor/sources";
import type { Connection } from "../server/connection";

/** A whole file of IR is completed in place. A selection, or IR in another text, gets a new one. */
export async function makeModule(connection: Connection): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) {
    throw new Error("Open or paste a piece of LLVM IR first.");
  }
  const { document, selection } = editor;
  const { version, lineCount, uri } = document;
  const piece = document.getText(selection.isEmpty ? undefined : selection);
  const { text, summary } = await withProgress("Completing the fragment", (token) =>
    connection.ask("irlens.repair", { uri: uri.toString(), text: piece }, token),
  );
  if (!selection.isEmpty || !isSource(document) || uri.scheme === BITCODE_SCHEME) {
    const module = await vscode.workspace.openTextDocument({ language: "llvm", content: text });
    await vscode.window.showTextDocument(module);
  } else if (document.version !== version) {
    throw new Error("The file has changed meanwhile. Try again.");
  } else if (text !== piece) {
    const all = { line: 0, column: 0, endLine: lineCount, endColumn: 0 };
    await applyEdits(document, version, [{ ...all, text }]);
  }
  inform(summary);
}
