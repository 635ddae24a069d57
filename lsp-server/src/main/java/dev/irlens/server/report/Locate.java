package dev.irlens.server.report;

/** Where text and SARIF put a finding. */
public enum Locate {
  IR,
  /** On its line in the source, where the module's debug information gives one. */
  SOURCE
}
