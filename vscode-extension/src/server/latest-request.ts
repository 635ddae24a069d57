import * as vscode from "vscode";

/** A series of requests of which only the newest counts. Cancelling the others ends their tools. */
export class LatestRequest implements vscode.Disposable {
  private source: vscode.CancellationTokenSource | undefined;

  /** Gives nothing when a newer request has taken this one's place. */
  async run<T>(
    request: (token: vscode.CancellationToken) => Promise<T>,
  ): Promise<PromiseSettledResult<T> | undefined> {
    this.dispose();
    this.source = new vscode.CancellationTokenSource();
    const { token } = this.source;
    const [outcome] = await Promise.allSettled([request(token)]);
    return token.isCancellationRequested ? undefined : outcome;
  }

  dispose(): void {
    this.source?.cancel();
  }
}
