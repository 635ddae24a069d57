import type { Figures } from "../src/protocol";

const NOT_FIGURES = ["line", "maxOccupancy", "blockSize"];

/** A figure that is not here is shown under its key. */
const HEADINGS: Partial<Record<string, string>> = {
  function: "Function",
  vgprs: "VGPRs",
  agprs: "AGPRs",
  sgprs: "SGPRs",
  registers: "Registers",
  vgprSpills: "VGPR spills",
  sgprSpills: "SGPR spills",
  spills: "Spills",
  reloads: "Reloads",
  spillStoreBytes: "Spill store bytes",
  spillLoadBytes: "Spill load bytes",
  calleeSpills: "Spills in callees",
  calleeSpillStoreBytes: "Callees' spill bytes",
  scratchBytes: "Scratch bytes",
  localBytes: "Local bytes",
  stackBytes: "Stack bytes",
  dynamicStack: "Dynamic stack",
  ldsBytes: "LDS bytes",
  sharedBytes: "Shared bytes",
  occupancy: "Occupancy",
  limitedBy: "Limited by",
};

/** The keys of the figures that some of the rows have, in the order of the headings. */
export function figuresOf(rows: Figures[]): string[] {
  const isFigure = (key: string) =>
    key === "limitedBy" || rows.some((row) => ["number", "boolean"].includes(typeof row[key]));
  const present = new Set(rows.flatMap(Object.keys));
  return [...new Set([...Object.keys(HEADINGS), ...present])].filter(
    (key) => present.has(key) && isFigure(key) && !NOT_FIGURES.includes(key),
  );
}

export function headingOf(key: string): string {
  return HEADINGS[key] ?? key;
}

export function textOf(value: unknown): string {
  if (typeof value === "boolean") {
    return value ? "yes" : "no";
  }
  return typeof value === "number" || typeof value === "string" ? String(value) : "–";
}

export function isCostly(key: string, value: unknown): boolean {
  return Boolean(value) && /spill|reload/i.test(key);
}
