import * as vscode from "vscode";
import { GCN, PTX } from "../assembly/targets";

const REMEMBERED = "acrossTargets";

const AMD = {
  gfx908: "CDNA 1",
  gfx90a: "CDNA 2",
  gfx942: "CDNA 3",
  gfx950: "CDNA 4",
  gfx1030: "RDNA 2",
  gfx1100: "RDNA 3",
  gfx1200: "RDNA 4",
};
const NVIDIA = { sm_75: "Turing", sm_80: "Ampere", sm_86: "Ampere", sm_89: "Ada", sm_90: "Hopper" };
const USUAL = ["gfx90a", "gfx942", "gfx1100", "sm_80", "sm_90"];

/** Asks for a set of GPUs. Those of the last time are ticked, if they are of the file's maker. */
export async function pickTargetSet(
  inUse: string[],
  memory: vscode.Memento,
): Promise<string[] | undefined> {
  const families = [GCN, PTX].filter(({ pattern }) => inUse.some((each) => pattern.test(each)));
  const fits = (target: string) =>
    families.length === 0 || families.some(({ pattern }) => pattern.test(target));
  const last = memory.get<string[]>(REMEMBERED, []).filter(fits);
  const ticked = last.length > 0 ? last : [...inUse, ...USUAL].filter(fits);
  const known: Partial<Record<string, string>> = { ...AMD, ...NVIDIA };
  const picked = await vscode.window.showQuickPick(
    [...new Set([...inUse, ...Object.keys(known)])].map((label) => ({
      label,
      description: known[label],
      picked: ticked.includes(label),
    })),
    { canPickMany: true, placeHolder: "Which GPUs?" },
  );
  if (picked === undefined || picked.length === 0) {
    return undefined;
  }
  const targets = picked.map(({ label }) => label);
  await memory.update(REMEMBERED, targets);
  return targets;
}
