import * as vscode from "vscode";
import { applyEdits } from "../editor/edits";
import type { Functions, Subject } from "../editor/functions";
import { messageOf, reportFailure } from "../editor/notices";
import { columnBeside, editorsOf, goToLine, openSource } from "../editor/sources";
import type { Diffs } from "../passes/diffs";
import type { Argument } from "../protocol";
import type { Connection } from "../server/connection";
import { LatestRequest } from "../server/latest-request";
import type { Statuses } from "../server/statuses";
import { KINDS, type Kind } from "./kinds";
import type { FromPage, ToPage } from "./messages";
import { pageFor } from "./page";

const QUIET_MILLISECONDS = 400;

/** What the user has chosen for a panel, besides its function. */
type Choice = Pick<Argument, "run" | "targets">;

/** What a panel showed when the window closed. */
interface Shown {
  uri: string;
  name: string;
  choice: Choice;
}

interface Services {
  connection: Connection;
  statuses: Statuses;
  functions: Functions;
  diffs: Diffs;
  pages: vscode.Uri;
  memory: vscode.Memento;
  showSplitFunctions: (subject: Subject) => Promise<void>;
  showAssemblies: (subject: Subject, targets: string[]) => Promise<void>;
}

/** A webview of one of the server's answers about a function. It follows the cursor and edits. */
export class FunctionPanel implements vscode.Disposable {
  private readonly request = new LatestRequest();
  private readonly serializer: vscode.Disposable;
  private panel: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  private choice: Choice = {};

  constructor(
    private readonly kind: keyof typeof KINDS,
    private readonly services: Services,
  ) {
    this.serializer = vscode.window.registerWebviewPanelSerializer(`irlens.${kind}`, {
      deserializeWebviewPanel: (panel) => this.restore(panel).catch(() => void panel.dispose()),
    });
  }

  show(subject: Subject, choice: Choice = {}): void {
    this.subject = subject;
    this.choice = choice;
    if (this.panel === undefined) {
      const place = { viewColumn: columnBeside(subject.document), preserveFocus: true };
      const { title } = KINDS[this.kind];
      this.adopt(vscode.window.createWebviewPanel(`irlens.${this.kind}`, title, place));
    } else {
      this.panel.reveal(undefined, true);
      void this.refresh();
    }
  }

  /** The panel stays, so that the editor brings it back after a reload. */
  dispose(): void {
    this.serializer.dispose();
  }

  private async restore(panel: vscode.WebviewPanel): Promise<void> {
    const shown = this.services.memory.get<Shown>(this.kind);
    if (shown === undefined || this.panel !== undefined) {
      panel.dispose();
      return;
    }
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(shown.uri));
    this.subject = { document, name: shown.name };
    this.choice = shown.choice;
    this.adopt(panel);
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const { pages, statuses } = this.services;
    this.panel = panel;
    panel.webview.options = { enableScripts: true, localResourceRoots: [pages] };
    const listeners = vscode.Disposable.from(
      this.request,
      panel.webview.onDidReceiveMessage((message: FromPage) =>
        this.receive(message).catch(reportFailure),
      ),
      statuses.onSettled(async (document) => {
        // A file that is opened again is another document.
        if (this.subject?.document.uri.toString() === document.uri.toString()) {
          this.subject = { ...this.subject, document };
        }
        const editor = vscode.window.activeTextEditor;
        const other = editor?.document === document ? await this.otherAtCursor(editor) : undefined;
        if (other !== undefined || document === this.subject?.document) {
          await this.refresh(other);
        }
      }),
      // The tools that work on a text that is gone would hold up its successor.
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === this.subject?.document && contentChanges.length > 0) {
          this.request.dispose();
        }
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.panel = undefined;
    });
    panel.webview.html = pageFor(panel.webview, pages, this.kind);
  }

  private async receive(message: FromPage): Promise<void> {
    if (this.subject === undefined) {
      return;
    }
    switch (message.kind) {
      // A hidden page is thrown away, and says this again when it comes back.
      case "ready":
        return this.refresh();
      case "reveal":
        return goToLine(this.subject.document, message.line);
      case "source":
        return openSource(this.subject.document, message.uri, message.line);
      case "split":
        return this.services.showSplitFunctions(this.subject);
      case "pass": {
        const argument = await this.services.functions.argumentFor(this.subject);
        return this.services.diffs.ofStep({ ...argument, ...this.choice }, message);
      }
      case "run":
        this.choice = { run: message.run };
        return this.refresh();
      case "apply":
        return applyEdits(this.subject.document, message.version, message.edits);
      case "assembly":
        return this.services.showAssemblies(this.subject, message.targets);
    }
  }

  private async follow(editor: vscode.TextEditor | undefined): Promise<void> {
    this.postCursor();
    const other = editor && (await this.otherAtCursor(editor));
    if (other !== undefined) {
      await this.refresh(other);
    }
  }

  private async otherAtCursor(editor: vscode.TextEditor): Promise<Subject | undefined> {
    // Finding the function takes a whole outline, which is too much for each keystroke.
    if (
      !this.panel?.visible ||
      !KINDS[this.kind].followsCursor ||
      !this.services.statuses.isSettled(editor.document)
    ) {
      return undefined;
    }
    const here = await this.services.functions.atCursor(editor).catch(() => undefined);
    return here?.document === this.subject?.document && here?.name === this.subject?.name
      ? undefined
      : here;
  }

  /** Moves on to another function only if it has an answer: most have no frame, for one. */
  private async refresh(other?: Subject): Promise<void> {
    const subject = other ?? this.subject;
    if (subject === undefined || !this.panel?.visible) {
      return;
    }
    const { connection, functions } = this.services;
    const kind: Kind = KINDS[this.kind];
    const choice = subject.document === this.subject?.document ? this.choice : {};
    const outcome = await this.request.run(async (token) => {
      const timer = setTimeout(() => {
        if (kind.waiting !== undefined && !token.isCancellationRequested) {
          this.post({ kind: "notice", text: kind.waiting });
        }
      }, QUIET_MILLISECONDS);
      try {
        const argument = await functions.argumentFor(subject);
        return await kind.ask(connection, { ...argument, ...choice }, token);
      } finally {
        clearTimeout(timer);
      }
    });
    if (outcome?.status === "fulfilled") {
      this.subject = subject;
      this.choice = choice;
      const shown: Shown = { uri: subject.document.uri.toString(), name: subject.name, choice };
      void this.services.memory.update(this.kind, shown);
      this.post({ kind: "data", data: outcome.value });
      this.postCursor();
    } else if (outcome !== undefined && other !== undefined) {
      await this.refresh();
    } else if (outcome !== undefined) {
      this.post({ kind: "notice", text: messageOf(outcome.reason) });
    }
  }

  private postCursor(): void {
    const editors = this.subject ? editorsOf(this.subject.document.uri) : [];
    const editor = editors.find((each) => each === vscode.window.activeTextEditor) ?? editors[0];
    if (editor !== undefined) {
      this.post({ kind: "cursor", line: editor.selection.active.line });
    }
  }

  private post(message: ToPage<unknown>): void {
    void this.panel?.webview.postMessage(message);
  }
}
