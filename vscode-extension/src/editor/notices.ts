import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";

const QUIET_MILLISECONDS = 1500;

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

export function reportFailure(failure: unknown): void {
  const cancelled =
    failure instanceof vscode.CancellationError ||
    (failure instanceof ResponseError && failure.code === LSPErrorCodes.RequestCancelled);
  if (!cancelled) {
    void vscode.window.showErrorMessage(withoutLinks(messageOf(failure)));
  }
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}

/** Runs a task, and shows progress with a Cancel button if it turns out to be slow. */
export async function withProgress<T>(
  title: string,
  task: (token: vscode.CancellationToken) => Promise<T>,
): Promise<T> {
  const source = new vscode.CancellationTokenSource();
  const result = task(source.token);
  const timer = setTimeout(() => {
    void vscode.window.withProgress(
      {
        title: withoutLinks(title),
        location: vscode.ProgressLocation.Notification,
        cancellable: true,
      },
      (_, token) => {
        token.onCancellationRequested(() => source.cancel());
        return Promise.allSettled([result]);
      },
    );
  }, QUIET_MILLISECONDS);
  try {
    return await result;
  } finally {
    clearTimeout(timer);
  }
}

/** A notification turns `[text](command:id)` into a link, and a quoted name in IR can spell one. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "]\u200b(");
}
