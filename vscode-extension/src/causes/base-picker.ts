import * as vscode from "vscode";
import { TARGET_FORMS } from "../assembly/targets";
import { argumentFor } from "../editor/sources";
import type { Base } from "../passes/protocol";
import type { Connection } from "../server/connection";
import { pickToolchain } from "../status/settings-menu";

interface Kind extends vscode.QuickPickItem {
  ask(): Promise<Base | undefined>;
}

/** The base that is the text and the tools as they are now. It differs only once they change. */
export const AS_IT_IS: Kind = { label: "As it is now", ask: () => Promise.resolve({}) };

/** Asks what to compare a document with. */
export async function pickBase(
  document: vscode.TextDocument,
  connection: Connection,
  first: Kind[] = [],
): Promise<Base | undefined> {
  const ofFiles: Kind[] = [
    { label: "The saved text", ask: () => Promise.resolve({ uri: argumentFor(document).uri }) },
    {
      label: "A git revision...",
      ask: () => typed("A commit, branch or tag", "HEAD~1", (revision) => ({ revision })),
    },
  ];
  const kinds: Kind[] = [
    ...first,
    {
      label: "Another toolchain...",
      ask: async () => {
        const llvm = await pickToolchain(document, connection, []);
        return llvm === undefined ? undefined : { llvm };
      },
    },
    {
      label: "Another pipeline...",
      ask: () => typed('A pipeline for opt, or "none"', "default<O1>", (passes) => ({ passes })),
    },
    {
      label: "Another target...",
      ask: () => typed(TARGET_FORMS, "gfx90a", (target) => ({ target })),
    },
    {
      label: "Other flags for opt...",
      ask: () =>
        typed("Flags, or none", "-unroll-threshold=0", (all) => ({ optFlags: words(all) })),
    },
    {
      label: "Other flags for llc...",
      ask: () =>
        typed("Flags, or none", "-enable-misched=false", (all) => ({ llcFlags: words(all) })),
    },
    ...(document.isUntitled ? [] : ofFiles),
    { label: "Another file...", ask: pickFile },
  ];
  const kind = await vscode.window.showQuickPick(kinds, { placeHolder: "What is the base?" });
  return kind?.ask();
}

async function typed(
  prompt: string,
  placeHolder: string,
  base: (text: string) => Base,
): Promise<Base | undefined> {
  const text = await vscode.window.showInputBox({ prompt, placeHolder });
  return text === undefined ? undefined : base(text.trim());
}

async function pickFile(): Promise<Base | undefined> {
  const picked = await vscode.window.showOpenDialog({
    openLabel: "Compare",
    filters: { "LLVM IR": ["ll", "bc"] },
  });
  return picked?.[0] && { uri: picked[0].toString() };
}

function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
