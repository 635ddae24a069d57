import * as vscode from "vscode";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import { argumentFor } from "./sources";

/** A function that a view shows. It goes by name, as edits move its lines. */
export interface Subject {
  document: vscode.TextDocument;
  name: string;
}

/** Finds functions in the server's outline. */
export class Functions {
  private readonly outlines = new WeakMap<
    vscode.TextDocument,
    { version: number; functions: vscode.DocumentSymbol[] }
  >();

  constructor(private readonly connection: Connection) {}

  async atCursor({ document, selection }: vscode.TextEditor): Promise<Subject | undefined> {
    const found = (await this.all(document)).find(({ range }) => range.contains(selection.active));
    return found && { document, name: found.name };
  }

  /** The function at the cursor, or else the only one, or else the one that the user picks. */
  async choose(editor: vscode.TextEditor): Promise<Subject | undefined> {
    const here = await this.atCursor(editor);
    if (here !== undefined) {
      return here;
    }
    const names = (await this.all(editor.document)).map(({ name }) => name);
    if (names.length === 0) {
      throw new Error("The file defines no function.");
    }
    const name =
      names.length === 1
        ? names[0]
        : await vscode.window.showQuickPick(names, { placeHolder: "Which function?" });
    return name === undefined ? undefined : { document: editor.document, name };
  }

  async argumentFor({ document, name }: Subject): Promise<Argument> {
    if (document.isClosed) {
      throw new Error(`The file of ${name} is closed.`);
    }
    const found = (await this.all(document)).find((each) => each.name === name);
    if (found === undefined) {
      throw new Error(`The file no longer defines ${name}.`);
    }
    return argumentFor(document, found.selectionRange.start);
  }

  private async all(document: vscode.TextDocument): Promise<vscode.DocumentSymbol[]> {
    const { version } = document;
    const known = this.outlines.get(document);
    if (known?.version === version) {
      return known.functions;
    }
    const symbols = await this.connection.symbols(document);
    const functions = symbols.filter(({ kind }) => kind === vscode.SymbolKind.Function);
    this.outlines.set(document, { version, functions });
    return functions;
  }
}
