/** What the extension and its webviews say to each other. */

import type { Pressure, Resources, Trial } from "../protocol";

/** The page of resources has two answers in one. */
export interface ResourcesPage extends Resources {
  pressure?: Pressure;
  whyNoPressure?: string;
}

export type ToPage<Data> =
  | { kind: "data"; data: Data }
  | { kind: "notice"; text: string }
  | { kind: "cursor"; line: number };

export type FromPage =
  | { kind: "ready" }
  | { kind: "reveal"; line: number }
  | { kind: "source"; uri: string; line: number }
  | { kind: "split" }
  | { kind: "pass"; step: number; pass: string }
  | { kind: "run"; run: string }
  | { kind: "apply"; version: number; edits: Trial["edits"] }
  | { kind: "assembly"; targets: string[] };
