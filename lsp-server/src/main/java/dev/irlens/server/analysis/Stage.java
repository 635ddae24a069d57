package dev.irlens.server.analysis;

/** The stages, in their order. Each runs when those before it found no error. */
public enum Stage {
  MODEL,
  VERIFY,
  TRANSFORM,
  CODEGEN;

  public boolean includes(Stage other) {
    return compareTo(other) >= 0;
  }
}
