/** The server's answers on passes and comparisons, as docs/protocol.md describes them. */

export interface Counts {
  instructions: number;
  allocas: number;
}

export interface Step extends Partial<Counts> {
  /** Its place among the passes that changed the function, from 1. */
  step: number;
  pass: string;
  tool: string;
  machine: boolean;
  deletes?: boolean;
  onlyRenumbers?: boolean;
  /** With `instance`, what the flags of llc call it. */
  argument?: string;
  instance?: number;
  microseconds?: number;
}

export interface PassList {
  start?: Counts;
  passes: Step[];
  /** Why the list stops short. */
  ending?: string;
}

export interface PassDiff {
  pass: string;
  machine: boolean;
  before: string;
  after: string;
}

export interface Story {
  verdict: string;
  events: {
    kind: "made" | "changed" | "moved" | "copied" | "replaced" | "removed";
    pass: string;
    description: string;
    step?: number;
    lineBefore?: number;
    lineAfter?: number;
  }[];
}

export interface Base {
  llvm?: string;
  passes?: string;
  target?: string;
  optFlags?: string[];
  llcFlags?: string[];
  uri?: string;
  revision?: string;
}

export interface Change {
  function: string;
  title?: string;
  run: string;
  runTitle: string;
  figure: string;
  base: number;
  value: number;
  worse: boolean;
  origin: "input" | "target" | "middle-end" | "back-end" | "both" | "unknown";
}

export interface Sides {
  base: string;
  value: string;
  language: string;
}

export interface FunctionComparison {
  function: string;
  summary: string;
  ir: Sides;
  assembly: Sides;
  firstPass?: Sides & { pass: string };
}

export interface Comparison {
  base: string;
  summary: string;
  notes?: string[];
  changes: Change[];
  uncompared: { function?: string; message: string }[];
  functions?: FunctionComparison[];
}

export interface Blame {
  summary: string;
  notes: string[];
  blame: {
    pass: string;
    value: number;
    without: number;
    how: string;
    steps: { step: number; pass: string }[];
  }[];
}
