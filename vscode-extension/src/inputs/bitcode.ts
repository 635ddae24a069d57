import { posix } from "node:path";
import * as vscode from "vscode";
import { messageOf, withoutLinks, withProgress } from "../editor/notices";
import { BITCODE_SCHEME } from "../editor/sources";
import type { Connection } from "../server/connection";

const ENDING = ".ll";

/** The file that a disassembly is of. */
function fileOf(text: vscode.Uri): vscode.Uri {
  return text.with({ scheme: "file", path: text.path.slice(0, -ENDING.length) });
}

/**
 * Shows bitcode as read-only text, which the server analyses like any other. Only a custom editor
 * gets to open a binary file, so one stands in until the text is there.
 */
export class BitcodeTexts
  implements
    vscode.CustomReadonlyEditorProvider,
    vscode.TextDocumentContentProvider,
    vscode.Disposable
{
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly registrations: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(private readonly connection: Connection) {
    this.registrations = vscode.Disposable.from(
      vscode.window.registerCustomEditorProvider("irlens.bitcode", this),
      vscode.workspace.registerTextDocumentContentProvider(BITCODE_SCHEME, this),
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        if (isClosed) {
          this.watchers.get(uri.toString())?.dispose();
          this.watchers.delete(uri.toString());
        }
      }),
    );
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    // The editor must have opened before another can take its place.
    this.replace(uri, panel).catch((failure: unknown) => {
      const text = messageOf(failure).replaceAll(/[<&]/g, (each) => `&#${each.charCodeAt(0)};`);
      panel.webview.html = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}</p>`;
    });
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const file = fileOf(uri);
    this.watch(file, uri);
    const { text, warning } = await this.disassemble(file);
    if (warning !== undefined) {
      void vscode.window.showWarningMessage(withoutLinks(warning));
    }
    return text ?? "; This file is no longer bitcode.\n";
  }

  async saveAsText(document: vscode.TextDocument): Promise<void> {
    const file = fileOf(document.uri);
    const target = await vscode.window.showSaveDialog({
      defaultUri: file.with({ path: file.path.replace(/\.bc$/, "") + ENDING }),
    });
    if (target !== undefined) {
      await vscode.workspace.fs.writeFile(target, Buffer.from(document.getText()));
      await vscode.window.showTextDocument(target);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.registrations, ...this.watchers.values()).dispose();
  }

  private async replace(file: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
    const { bitcode } = await this.disassemble(file);
    const { viewColumn } = panel;
    if (bitcode) {
      const text = file.with({ scheme: BITCODE_SCHEME, path: file.path + ENDING });
      await vscode.window.showTextDocument(text, { viewColumn, preview: false });
    } else {
      // Scripts of the calculator bc have this ending too.
      await vscode.commands.executeCommand("vscode.openWith", file, "default", viewColumn);
    }
    panel.dispose();
  }

  private disassemble(file: vscode.Uri) {
    return withProgress(`Disassembling ${posix.basename(file.path)}`, (token) =>
      this.connection.ask("irlens.disassemble", { uri: file.toString() }, token),
    );
  }

  private watch(file: vscode.Uri, text: vscode.Uri): void {
    if (this.watchers.has(text.toString())) {
      return;
    }
    const folder = vscode.Uri.joinPath(file, "..");
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(folder, "*"),
    );
    const renew = ({ path }: vscode.Uri) => path === file.path && this.changed.fire(text);
    watcher.onDidChange(renew);
    watcher.onDidCreate(renew);
    this.watchers.set(text.toString(), watcher);
  }
}
