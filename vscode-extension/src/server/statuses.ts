import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import type { Status } from "../protocol";
import type { Connection } from "./connection";

/** How far the server is with each document. */
export class Statuses implements vscode.Disposable {
  private readonly latest = new Map<string, Status>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly settled = new vscode.EventEmitter<vscode.TextDocument>();
  private readonly listeners: vscode.Disposable;
  private state = State.Starting;

  readonly onChange = this.changed.event;
  /** Fires when the final findings for a document's present text are out. */
  readonly onSettled = this.settled.event;

  constructor(connection: Connection) {
    this.listeners = vscode.Disposable.from(
      connection.onStatus((status) => {
        const document = vscode.workspace.textDocuments.find(
          (each) => each.uri.toString() === status.uri,
        );
        if (document !== undefined) {
          this.latest.set(status.uri, status);
          this.changed.fire();
          if (this.isSettled(document)) {
            this.settled.fire(document);
          }
        }
      }),
      connection.onState((state) => {
        this.state = state;
        this.latest.clear();
        this.changed.fire();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        this.latest.delete(document.uri.toString());
        this.changed.fire();
      }),
    );
  }

  get serverIsDown(): boolean {
    return this.state === State.Stopped || this.state === State.StartFailed;
  }

  of(document: vscode.TextDocument): Status | undefined {
    return this.latest.get(document.uri.toString());
  }

  isSettled(document: vscode.TextDocument): boolean {
    const status = this.of(document);
    return status?.state === "idle" && status.version === document.version;
  }

  /** Waits for the document's findings, unless none can come or the user gives up. */
  async settle(document: vscode.TextDocument, token: vscode.CancellationToken): Promise<void> {
    while (!(this.isSettled(document) || this.serverIsDown || document.isClosed)) {
      if (token.isCancellationRequested) {
        throw new vscode.CancellationError();
      }
      const listeners: vscode.Disposable[] = [];
      await new Promise((resolve) => {
        listeners.push(this.onChange(resolve), token.onCancellationRequested(resolve));
      });
      vscode.Disposable.from(...listeners).dispose();
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
