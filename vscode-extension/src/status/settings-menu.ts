import * as vscode from "vscode";
import { TARGET_FORMS } from "../assembly/targets";
import { argumentFor } from "../editor/sources";
import type { Connection } from "../server/connection";

const PRECEDENCE =
  'The file\'s "; irlens:" comment, its RUN lines and irlens.json come before this setting.';

/** The menu behind the status item. */
export async function showSettingsMenu(
  document: vscode.TextDocument,
  connection: Connection,
): Promise<void> {
  const settings = vscode.workspace.getConfiguration("irlens");
  const targets = [settings.get<string[] | string>("target", [])].flat().join(", ");
  const passes = settings.get("passes", "");
  const command =
    (id: string, ...args: string[]) =>
    () =>
      vscode.commands.executeCommand(id, ...args);
  const choice = await vscode.window.showQuickPick(
    [
      { label: "$(chip) Change targets", description: targets, run: () => changeTargets(targets) },
      {
        label: "$(list-ordered) Change pipeline",
        description: passes,
        run: () => changePipeline(passes),
      },
      {
        label: "$(tools) Change toolchain",
        description: settings.get("llvm", ""),
        run: () => changeToolchain(document, connection),
      },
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

async function changeTargets(value: string): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: "Targets, with commas between them",
    placeHolder: "gfx90a, sm_80, x86-64",
    prompt: `${TARGET_FORMS}. ${PRECEDENCE}`,
    value,
  });
  if (typed !== undefined) {
    await save("target", typed.split(/[\s,]+/).filter(Boolean));
  }
}

async function changePipeline(value: string): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'A pipeline for opt, or "none"',
    placeHolder: "default<O2>",
    prompt: PRECEDENCE,
    value,
  });
  if (typed !== undefined) {
    await save("passes", typed.trim());
  }
}

async function changeToolchain(
  document: vscode.TextDocument,
  connection: Connection,
): Promise<void> {
  const chosen = await pickToolchain(document, connection, [
    { label: "Automatic", detail: "The first of these that accepts the file", value: "auto" },
  ]);
  if (chosen !== undefined) {
    await save("llvm", chosen);
  }
}

/** Gives a value of the setting llvm. */
export async function pickToolchain(
  document: vscode.TextDocument,
  connection: Connection,
  first: (vscode.QuickPickItem & { value: string })[],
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
    { title: "Toolchain", matchOnDescription: true },
  );
  return choice?.value;
}

/** Saves for the workspace, unless there is none or Restricted Mode would ignore it there. */
async function save(key: "target" | "passes" | "llvm", value: string | string[]): Promise<void> {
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
