/** What the server adds to LSP, as docs/protocol.md describes it. */

import type { Base, Blame, Comparison, PassDiff, PassList, Story } from "./passes/protocol";

export interface Run {
  id: string;
  title: string;
  /** Absent for a run that generates no code. */
  target?: string;
}

/** An answer that comes from one run. */
export interface OfRun {
  run: string;
  runTitle: string;
}

export interface Status {
  uri: string;
  version: number;
  state: "working" | "idle";
  toolchain?: string;
  targets?: string[];
  runs?: Run[];
}

export interface Argument {
  uri: string;
  run?: string;
  target?: string;
  position?: Position;
  function?: string;
  targets?: string[];
  pass?: string;
  instance?: number;
  emit?: "asm" | "ir" | "mir" | "sass";
  /** Asks for the input as opt prints it, beside the optimised IR. */
  diff?: boolean;
  symbol?: string;
  step?: number;
  times?: boolean;
  /** A line of what irlens.compile gave. */
  line?: number;
  figure?: string;
  base?: Base;
  hideRegisters?: boolean;
}

export interface Position {
  line: number;
  character: number;
}

export interface Text {
  text: string;
  language: string;
}

export interface Listing extends Text, OfRun {
  command: string;
  version: number;
  /** For each line of the text, its line of IR. Unlike all other lines, these count from 1. */
  sourceLines: (number | null)[];
  spillLines: number[];
  reloadLines: number[];
  input?: string;
  /** Where the symbol that was asked for starts. */
  line?: number;
}

export interface CheckUpdate extends Text {
  version: number;
  edits: { range: { start: Position; end: Position }; newText: string }[];
  updated: string;
  handWritten: boolean;
  notes: string[];
}

/** What FileCheck was given. */
export interface CheckOutput extends Text {
  line: number;
  nearestLine?: number;
  runLine: number;
}

/** A line of the source that the module was compiled from. */
export interface Source {
  label: string;
  uri?: string;
  line: number;
}

export interface Place {
  name: string;
  size: number;
  line: number;
  variable?: string;
  /** The type of a value that is no variable. */
  temporary?: string;
  source?: Source;
}

export interface Field {
  offset: number;
  size: number;
  kind: "resume" | "destroy" | "promise" | "index" | "alloca" | "spill" | "padding";
  type?: string;
  description: string;
  values: string[];
  places: Place[];
}

export interface Frame extends OfRun {
  function: string;
  title?: string;
  size: number;
  align: number;
  fields: Field[];
}

export interface Block {
  name: string;
  line: number;
  endLine: number;
  instructions: number;
  preview: string[];
  suspends: boolean;
  divergent: boolean;
  spills: number;
  reloads: number;
}

export interface Graph extends Partial<OfRun> {
  function: string;
  title?: string;
  nodes: Block[];
  edges: { from: number; to: number; label: string }[];
}

/** The figures of one function, with what explains them. */
export interface Figures {
  function: string;
  target: string;
  run: string;
  limitedBy?: string;
  occupancyText?: string;
  [figure: string]: unknown;
}

export interface ResourceRow extends Figures, OfRun {
  title?: string;
  line: number;
}

export interface Resources {
  resources: ResourceRow[];
}

/** An answer about one function, in one version of the text. */
export interface OfFunction {
  function: string;
  title?: string;
  version: number;
}

export interface PressureLine {
  line: number;
  registers: number;
  vgprs?: number;
  agprs?: number;
  sgprs?: number;
}

export interface Pressure extends OfFunction, OfRun {
  estimated: boolean;
  method: string;
  unit: string;
  note?: string;
  limit?: number;
  limitText?: string;
  steps?: { registers: number; occupancy: number }[];
  occupancyUnit?: string;
  peak: number;
  peakLine?: number;
  excess?: number;
  inMemory?: number;
  lines: PressureLine[];
  liveAtPeak: { description: string; registers: number; values: string[] }[];
}

export interface Trial {
  change: string;
  obligation: string;
  best: boolean;
  /** Absent if LLVM fails with the change. */
  resources?: Figures;
  edits: { line: number; column: number; endLine: number; endColumn: number; text: string }[];
}

export interface WhatIf extends OfFunction, OfRun {
  now: Figures;
  verdict: string;
  trials: Trial[];
}

export interface AcrossTargets extends OfFunction {
  targets: { target: string; runTitle?: string; resources?: Figures; failure?: string }[];
}

export interface InForce {
  value: string;
  from: "comment" | "run-lines" | "irlens.json" | "editor" | "default";
}

export interface Toolchain {
  version: string;
  origin: string;
  folder: string;
  assertions: boolean;
}

/** Of the commands about bitcode, logs and fragments. */
export interface InputArgument {
  uri?: string;
  text?: string;
  test?: string;
  function?: string;
  index?: number;
  step?: number;
}

export interface LoggedPass {
  step: number;
  title: string;
  machine: boolean;
}

export interface LoggedFailure {
  title: string;
  summary: string;
  /** Of the test, if the workspace has it. */
  uri?: string;
  runLine?: number;
  checkLine?: number;
}

export interface Results {
  "irlens.compile": Listing;
  "irlens.frame": Frame;
  "irlens.splitFunctions": Text & OfRun;
  "irlens.graph": Graph;
  "irlens.resources": Resources;
  "irlens.pressure": Pressure;
  "irlens.whatIf": WhatIf;
  "irlens.acrossTargets": AcrossTargets;
  "irlens.passList": PassList & OfFunction & OfRun;
  "irlens.passDiff": PassDiff;
  "irlens.passHistory": Story & OfFunction & OfRun;
  "irlens.passOrigin": Story & OfFunction & OfRun;
  "irlens.compare": Comparison;
  "irlens.pinBase": Text;
  "irlens.unpinBase": Text;
  "irlens.blame": Blame & OfFunction & OfRun;
  "irlens.bisect": Text;
  "irlens.runLineOutput": Text & Partial<OfRun>;
  "irlens.updateChecks": CheckUpdate;
  "irlens.checkOutput": CheckOutput;
  "irlens.crashInput": Text & OfRun;
  "irlens.crashLog": Text & OfRun;
  "irlens.crashCommand": Text;
  "irlens.reduce": Text;
  "irlens.extractMir": Text;
  "irlens.disassemble": { bitcode: boolean; text?: string; warning?: string };
  "irlens.repair": Text & { summary: string };
  "irlens.triage": Text & { failures: LoggedFailure[] };
  "irlens.reproduce": Text;
  "irlens.logFunctions": { functions: string[] };
  "irlens.logPasses": { passes: LoggedPass[] };
  "irlens.logPassDiff": LoggedPass & { before: string; after: string };
  "irlens.settings": Record<"target" | "passes" | "llvm", InForce>;
  "irlens.toolchains": { toolchains: Toolchain[] };
}
