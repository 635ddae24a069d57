import * as vscode from "vscode";
import type { Functions, Subject } from "../editor/functions";
import { editorsOf, isSource } from "../editor/sources";
import type { Pressure } from "../protocol";
import type { Connection } from "../server/connection";
import { LatestRequest } from "../server/latest-request";
import type { Statuses } from "../server/statuses";

const SETTING = "irlens.pressureInGutter";

/** Towards the limit, and last over it. A bar grows too, so that colour is not all that tells. */
const HEAT = ["#3794ff", "#3794ff", "#2bb5a0", "#89c540", "#cca700", "#e8862a", "#f14c4c"];
const ESTIMATE = "#8c8c8c";

/** Shows the register pressure of the function at the cursor as bars in the gutter. */
export class HeatStrip implements vscode.Disposable {
  private readonly counted = HEAT.map((colour, level) => bar(level, colour));
  private readonly estimated = HEAT.map((_, level) => bar(level, ESTIMATE));
  private readonly request = new LatestRequest();
  private readonly listeners: vscode.Disposable;
  private subject: Subject | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly statuses: Statuses,
    private readonly functions: Functions,
  ) {
    const renew = () => {
      this.clear();
      void this.follow();
    };
    this.listeners = vscode.Disposable.from(
      statuses.onSettled((document) => {
        if (document === vscode.window.activeTextEditor?.document) {
          renew();
        }
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor !== undefined && isSource(editor.document)) {
          renew();
        }
      }),
      vscode.window.onDidChangeTextEditorSelection(() => this.follow()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === this.subject?.document && contentChanges.length > 0) {
          this.clear();
        }
      }),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration(SETTING)) {
          renew();
        }
      }),
    );
  }

  async toggle(): Promise<void> {
    await vscode.workspace.getConfiguration().update(SETTING, !isOn(), true);
  }

  dispose(): void {
    vscode.Disposable.from(
      this.listeners,
      this.request,
      ...this.counted,
      ...this.estimated,
    ).dispose();
  }

  private async follow(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (editor === undefined || !isOn() || !this.statuses.isSettled(editor.document)) {
      return;
    }
    const here = await this.functions.atCursor(editor).catch(() => undefined);
    if (
      here === undefined ||
      (here.document === this.subject?.document && here.name === this.subject.name)
    ) {
      return;
    }
    this.clear();
    this.subject = here;
    const outcome = await this.request.run(async (token) =>
      this.connection.ask("irlens.pressure", await this.functions.argumentFor(here), token),
    );
    if (outcome?.status === "fulfilled" && outcome.value.version === here.document.version) {
      const bars = outcome.value.estimated ? this.estimated : this.counted;
      const levels = linesByLevel(outcome.value);
      for (const each of editorsOf(here.document.uri)) {
        bars.forEach((type, level) => each.setDecorations(type, levels[level] ?? []));
      }
    }
  }

  private clear(): void {
    this.request.dispose();
    for (const editor of this.subject ? editorsOf(this.subject.document.uri) : []) {
      [...this.counted, ...this.estimated].forEach((type) => editor.setDecorations(type, []));
    }
    this.subject = undefined;
  }
}

function isOn(): boolean {
  return vscode.workspace.getConfiguration().get(SETTING, false);
}

/** A line without machine code of its own continues the bar above it, as the chart does. */
function linesByLevel({ lines, limit, peak }: Pressure): vscode.Range[][] {
  const levels = HEAT.map((): vscode.Range[] => []);
  const over = HEAT.length - 1;
  const full = Math.max(1, limit ?? peak);
  lines.forEach(({ line, registers }, index) => {
    const level =
      registers > full ? over : Math.min(over - 1, Math.floor((registers / full) * over));
    for (let at = line; at < (lines[index + 1]?.line ?? line + 1); at++) {
      levels[level]?.push(new vscode.Range(at, 0, at, 0));
    }
  });
  return levels;
}

function bar(level: number, colour: string): vscode.TextEditorDecorationType {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" preserveAspectRatio="none"><rect x="1" width="${2 + 2 * level}" height="16" fill="${colour}"/></svg>`;
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(svg)}`),
    gutterIconSize: "100% 100%",
  });
}
