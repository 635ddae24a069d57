import { posix } from "node:path";
import * as vscode from "vscode";
import type { Argument } from "../protocol";

/** Of the text of a bitcode file, whose path it has with .ll added. */
export const BITCODE_SCHEME = "irlens-bitcode";

export const SOURCE_SCHEMES = ["file", "untitled", BITCODE_SCHEME];

export const MACHINE_IR = "llvm-mir";

export const SOURCE_LANGUAGES = ["llvm", MACHINE_IR];

/** Whether the server analyses the document. Read-only views of LLVM's output are left alone. */
export function isSource(document: vscode.TextDocument): boolean {
  return (
    SOURCE_LANGUAGES.includes(document.languageId) && SOURCE_SCHEMES.includes(document.uri.scheme)
  );
}

export function stemOf(document: vscode.TextDocument): string {
  return posix.basename(document.uri.path).replace(/\.(ll|mir)$/, "");
}

export function argumentFor(document: vscode.TextDocument, at?: vscode.Position): Argument {
  return {
    uri: document.uri.toString(),
    position: at && { line: at.line, character: at.character },
  };
}

export function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(
    (editor) => editor.document.uri.toString() === uri.toString(),
  );
}

/** Counts from the source, so that all its views share a column wherever the focus is. */
export function columnBeside(source: vscode.TextDocument): vscode.ViewColumn {
  const column = editorsOf(source.uri)[0]?.viewColumn;
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- any column number is valid
  return column === undefined ? vscode.ViewColumn.Beside : column + 1;
}

export async function goToLine(document: vscode.TextDocument, line: number): Promise<void> {
  const text = document.lineAt(Math.min(line, document.lineCount - 1));
  const start = new vscode.Position(text.lineNumber, text.firstNonWhitespaceCharacterIndex);
  await vscode.window.showTextDocument(document, {
    viewColumn: editorsOf(document.uri)[0]?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(start, start),
  });
}

/** Opens a line of the source that a module was compiled from, in the module's own column. */
export async function openSource(
  module: vscode.TextDocument,
  uri: string,
  line: number,
): Promise<void> {
  // The path is the one on the server's machine, which is the module's.
  const file = ["untitled", BITCODE_SCHEME].includes(module.uri.scheme)
    ? vscode.Uri.parse(uri)
    : module.uri.with({ path: vscode.Uri.parse(uri).path });
  await vscode.window.showTextDocument(file, {
    viewColumn: editorsOf(module.uri)[0]?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(line, 0, line, 0),
  });
}
