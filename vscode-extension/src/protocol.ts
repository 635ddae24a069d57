/** What the server adds to LSP, as docs/protocol.md describes it. */

export interface Status {
  uri: string;
  version: number;
  state: "working" | "idle";
  toolchain?: string;
  targets?: string[];
}

export interface Argument {
  uri: string;
  target?: string;
  position?: { line: number; character: number };
}

export interface Text {
  text: string;
  language: string;
}

export interface Listing extends Text {
  command: string;
  version: number;
  /** For each line of the text, its line of IR. Unlike all other lines, these count from 1. */
  sourceLines: (number | null)[];
}

export interface Field {
  offset: number;
  size: number;
  kind: "resume" | "destroy" | "promise" | "index" | "alloca" | "spill" | "padding";
  type?: string;
  description: string;
  values: string[];
  places: { name: string; size: number; line: number }[];
}

export interface Frame {
  function: string;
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
  spills: number;
  reloads: number;
}

export interface Graph {
  function: string;
  nodes: Block[];
  edges: { from: number; to: number; label: string }[];
}

export interface ResourceRow {
  function: string;
  target: string;
  flags?: string;
  line: number;
  [figure: string]: string | number | boolean | undefined;
}

export interface Pressure {
  function: string;
  lines: number[];
  words: number[];
  peak: number;
  peakLine: number;
  liveAtPeak: string[];
}

export interface Resources {
  resources: ResourceRow[];
  pressure?: Pressure;
}

export interface PassChange {
  pass: string;
  tool: string;
  machine: boolean;
  before: string;
  after: string;
}

export interface Toolchain {
  version: string;
  origin: string;
  folder: string;
  assertions: boolean;
}

export interface Results {
  "irlens.compile": Listing;
  "irlens.frame": Frame;
  "irlens.splitFunctions": Text;
  "irlens.graph": Graph;
  "irlens.resources": Resources;
  "irlens.passes": { function: string; passes: PassChange[] };
  "irlens.passRemoving": Text;
  "irlens.runLineOutput": Text;
  "irlens.crashInput": Text;
  "irlens.crashLog": Text;
  "irlens.crashCommand": Text;
  "irlens.reduce": Text;
  "irlens.toolchains": { toolchains: Toolchain[] };
}
