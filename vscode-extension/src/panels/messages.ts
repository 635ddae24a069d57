/** What the extension and its webviews say to each other. */

export type ToPage<Data> =
  | { kind: "data"; data: Data }
  | { kind: "notice"; text: string }
  | { kind: "cursor"; line: number };

export type FromPage =
  | { kind: "ready" }
  | { kind: "reveal"; line: number }
  | { kind: "source"; uri: string; line: number }
  | { kind: "split" };
