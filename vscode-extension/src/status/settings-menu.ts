import * as vscode from "vscode";
import { TARGET_FORMS } from "../assembly/targets";
import { argumentFor } from "../editor/sources";
import { withoutLinks } from "../editor/notices";
import type { InForce, Results } from "../protocol";
import type { Connection } from "../server/connection";

type Key = keyof Results["irlens.settings"];
type Value = string | string[];

const AUTOMATIC = {
  label: "Automatic",
  detail: "The first of these that accepts the file",
  value: "auto",
};

const SOURCES: Record<InForce["from"], string> = {
  comment: 'the file\'s "; irlens:" comment',
  "run-lines": "the file's RUN lines",
  "irlens.json": "irlens.json",
  editor: "your settings",
  default: "the default",
};

function describe({ value, from }: InForce): string {
  return `${value}, from ${SOURCES[from]}`;
}

/** The menu behind the status item. */
export async function showSettingsMenu(
  document: vscode.TextDocument,
  connection: Connection,
): Promise<void> {
  const settings = vscode.workspace.getConfiguration("irlens");
  const targets = [settings.get<string[] | string>("target", [])].flat().join(", ");
  const passes = settings.get("passes", "");
  // Without a server, or with settings that cannot be read, the menu is needed all the more.
  const inForce = await connection
    .ask("irlens.settings", argumentFor(document))
    .catch(() => undefined);
  const change = (key: Key, label: string, ask: (now: string) => Promise<Value | undefined>) => {
    const now = inForce?.[key];
    const description = now === undefined ? "" : describe(now);
    const run = async () => {
      const value = await ask(now === undefined ? "" : `In force: ${description}.`);
      if (value !== undefined) {
        await save(key, value);
        warnIfOverridden(now);
      }
    };
    return { label, description, run };
  };
  const command =
    (id: string, ...args: string[]) =>
    () =>
      vscode.commands.executeCommand(id, ...args);
  const choice = await vscode.window.showQuickPick(
    [
      change("target", "$(chip) Change targets", (now) => askTargets(targets, now)),
      change("passes", "$(list-ordered) Change pipeline", (now) => askPipeline(passes, now)),
      change("llvm", "$(tools) Change toolchain", (now) =>
        pickToolchain(document, connection, [AUTOMATIC], now),
      ),
      {
        label: "$(gear) Open all settings",
        run: command("workbench.action.openSettings", "@ext:irlens.irlens"),
      },
      { label: "$(output) Show log", run: command("irlens.showLog") },
      { label: "$(debug-restart) Restart server", run: command("irlens.restart") },
    ],
    { title: "irlens" },
  );
  await choice?.run();
}

async function askTargets(value: string, now: string): Promise<Value | undefined> {
  const typed = await vscode.window.showInputBox({
    title: "Targets, with commas between them",
    placeHolder: "gfx90a, sm_80, x86-64",
    prompt: withoutLinks(`${TARGET_FORMS}. ${now}`),
    value,
  });
  return typed?.split(/[\s,]+/).filter(Boolean);
}

async function askPipeline(value: string, now: string): Promise<Value | undefined> {
  const typed = await vscode.window.showInputBox({
    title: 'A pipeline for opt, or "none"',
    placeHolder: "default<O2>",
    prompt: withoutLinks(now),
    value,
  });
  return typed?.trim();
}

function warnIfOverridden(now: InForce | undefined): void {
  if (now !== undefined && now.from !== "editor" && now.from !== "default") {
    const message = `The setting is saved, but this file keeps ${describe(now)}. Change it there.`;
    void vscode.window.showWarningMessage(withoutLinks(message));
  }
}

/** Gives a value of the setting llvm. */
export async function pickToolchain(
  document: vscode.TextDocument,
  connection: Connection,
  first: (vscode.QuickPickItem & { value: string })[],
  placeHolder = "",
): Promise<string | undefined> {
  const { toolchains } = await connection.ask("irlens.toolchains", argumentFor(document));
  const choice = await vscode.window.showQuickPick(
    [
      ...first,
      ...toolchains.map(({ version, origin, folder, assertions }) => ({
        label: `LLVM ${version}`,
        description: assertions ? `${origin}, with assertions` : origin,
        detail: folder,
        // The bundled folder's path changes with each version of the extension.
        value: origin === "bundled" ? "bundled" : folder,
      })),
    ],
    { title: "Toolchain", placeHolder, matchOnDescription: true },
  );
  return choice?.value;
}

/** Saves for the workspace, unless there is none or Restricted Mode would ignore it there. */
async function save(key: Key, value: Value): Promise<void> {
  const forWorkspace =
    vscode.workspace.workspaceFolders !== undefined &&
    (vscode.workspace.isTrusted || key !== "llvm");
  await vscode.workspace
    .getConfiguration("irlens")
    .update(
      key,
      value,
      forWorkspace ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global,
    );
}
