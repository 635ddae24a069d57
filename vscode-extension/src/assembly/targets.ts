import * as vscode from "vscode";
import { withProgress } from "../editor/notices";
import type { Statuses } from "../server/statuses";

interface Family {
  pattern: RegExp;
  fallback: string;
}

export const PTX: Family = { pattern: /^nvptx|(^|:)sm_/, fallback: "sm_80" };
export const GCN: Family = { pattern: /^amdgcn|(^|:)gfx/, fallback: "gfx90a" };

const SUGGESTIONS = {
  gfx90a: "AMD CDNA 2",
  gfx942: "AMD CDNA 3",
  gfx1100: "AMD RDNA 3",
  sm_80: "NVIDIA Ampere",
  sm_90: "NVIDIA Hopper",
  "x86-64": "CPU",
  aarch64: "CPU",
  riscv64: "CPU",
};

export const TARGET_FORMS = "A CPU, an architecture, or TRIPLE:CPU";

/** The file's own target of a family, or else one from the settings, or else a common one. */
export async function targetOf(
  family: Family,
  document: vscode.TextDocument,
  statuses: Statuses,
): Promise<string> {
  if (!statuses.of(document)?.targets?.length) {
    await withProgress("Waiting for the file's targets", (token) =>
      statuses.settle(document, token),
    );
  }
  return (
    targetsInUse(document, statuses).find((each) => family.pattern.test(each)) ?? family.fallback
  );
}

/** Offers the targets in use and some common ones, and takes any other that is typed. */
export function pickTarget(
  document: vscode.TextDocument,
  statuses: Statuses,
): Promise<string | undefined> {
  const inUse = targetsInUse(document, statuses);
  const offered = [
    ...inUse.map((label) => ({ label, description: "in use" })),
    ...Object.entries(SUGGESTIONS)
      .filter(([label]) => !inUse.includes(label))
      .map(([label, description]) => ({ label, description })),
  ];
  const picker = vscode.window.createQuickPick();
  picker.placeholder = TARGET_FORMS;
  picker.items = offered;
  picker.onDidChangeValue((value) => {
    const label = value.trim();
    const isNew = label !== "" && !offered.some((each) => each.label === label);
    picker.items = isNew ? [...offered, { label }] : offered;
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]?.label);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}

export function targetsInUse(document: vscode.TextDocument, statuses: Statuses): string[] {
  const configured = vscode.workspace
    .getConfiguration("irlens")
    .get<string[] | string>("target", []);
  return [...new Set([statuses.of(document)?.targets ?? [], configured].flat())];
}
