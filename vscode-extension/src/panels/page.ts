import * as vscode from "vscode";

/** The empty page of a webview. Nothing from the IR is in it; that comes by message. */
export function pageFor(webview: vscode.Webview, folder: vscode.Uri, script: string): string {
  const address = (file: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const policy = [
    "default-src 'none'",
    ...["script-src", "style-src", "connect-src"].map((kind) => `${kind} ${webview.cspSource}`),
    "worker-src blob:",
  ].join("; ");
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address(`${script}.css`)}">
  </head>
  <body data-layout-worker="${address("layout-worker.js")}">
    <p id="notice" role="status">Waiting for the server…</p>
    <main></main>
    <script src="${address(`${script}.js`)}"></script>
  </body>
</html>`;
}
