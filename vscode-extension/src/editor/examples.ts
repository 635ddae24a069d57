import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";

/** Opens a copy, so that trying things out leaves the installed example as it is. */
export async function openExample(folder: string, wanted?: string): Promise<void> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".ll"));
  const name =
    names.find((each) => each === wanted) ??
    (await vscode.window.showQuickPick(names, { placeHolder: "Which example?" }));
  if (name !== undefined) {
    const content = await readFile(join(folder, name), "utf8");
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ language: "llvm", content }),
    );
  }
}
