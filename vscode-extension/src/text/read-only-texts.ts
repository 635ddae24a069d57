import * as vscode from "vscode";

/** The endings that package.json ties to languages, by the server's name for each. */
const ENDINGS: Partial<Record<string, string>> = {
  llvm: "ll",
  mir: "llc.mir",
  ptx: "ptx",
  sass: "nvsass",
  gcn: "amdgcn",
  asm: "llc.s",
};

/** The documents of one URI scheme, whose text comes from the server. */
export class ReadOnlyTexts implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly registrations: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(private readonly scheme: string) {
    this.registrations = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidCloseTextDocument((document) => {
        // The event also fires for a change of language, which leaves the document open.
        if (document.isClosed) {
          this.texts.delete(document.uri.toString());
        }
      }),
    );
  }

  /**
   * The key tells apart texts that have the same title. The run stands as the folder, which the
   * editor shows in a tab's tooltip, and on tabs that would otherwise look alike.
   */
  uriFor(title: string, language: string, key: string, run?: string): vscode.Uri {
    const name = `${title}.${ENDINGS[language] ?? "txt"}`;
    const parts = run === undefined ? [name] : [run, name];
    const path = parts.map((part) => `/${part.replaceAll(/[/\\]/g, "_")}`).join("");
    return vscode.Uri.from({ scheme: this.scheme, path, query: key });
  }

  set(uri: vscode.Uri, text: string): void {
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "Run the command again to fill this view.\n";
  }

  dispose(): void {
    this.registrations.dispose();
  }
}
