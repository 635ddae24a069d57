import * as vscode from "vscode";
import { isSource, MACHINE_IR } from "./sources";

/** The editor of IR that commands are about. It stays so while one of its views has the focus. */
export class CurrentSource implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly listeners: vscode.Disposable;
  editor: vscode.TextEditor | undefined;

  readonly onChange = this.changed.event;

  constructor() {
    const update = () => this.update();
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.window.onDidChangeVisibleTextEditors(update),
      // A change of language opens the document anew.
      vscode.workspace.onDidOpenTextDocument(update),
    );
    update();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private update(): void {
    const visible = vscode.window.visibleTextEditors.filter((each) => isSource(each.document));
    this.editor = [vscode.window.activeTextEditor, this.editor, ...visible].find(
      (each) => each !== undefined && visible.includes(each),
    );
    void vscode.commands.executeCommand(
      "setContext",
      "irlens.hasSource",
      this.editor !== undefined,
    );
    void vscode.commands.executeCommand(
      "setContext",
      "irlens.hasMachineIr",
      this.editor?.document.languageId === MACHINE_IR,
    );
    this.changed.fire();
  }
}
