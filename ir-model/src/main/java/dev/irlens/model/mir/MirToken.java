package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;

/** A token of a machine function's body. */
public record MirToken(Kind kind, String text, int start) {
  /** The kinds of token. */
  public enum Kind {
    /** Such as {@code bb.0.entry}. */
    BLOCK_LABEL,
    /** Whatever starts with a percent sign. */
    LOCAL,
    PHYSICAL_REGISTER,
    GLOBAL,
    EXTERNAL_SYMBOL,
    METADATA,
    WORD,
    NUMBER,
    STRING,
    COMMENT,
    PUNCTUATION
  }

  public int end() {
    return start + text.length();
  }

  public Span span() {
    return new Span(start, end());
  }

  public boolean is(String other) {
    return text.equals(other);
  }

  int nesting() {
    if (kind != Kind.PUNCTUATION) {
      return 0;
    }
    return "([<{".contains(text) ? 1 : ")]>}".contains(text) ? -1 : 0;
  }
}
