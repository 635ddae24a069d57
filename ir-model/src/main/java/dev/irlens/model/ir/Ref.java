package dev.irlens.model.ir;

import dev.irlens.model.diagnostic.Span;

/** One token that names something. */
public record Ref(Name name, Role role, int start, int end) {
  /** What the token does with the name. */
  public enum Role {
    DEFINITION,
    USE,
    /** The block of a {@code blockaddress}, which belongs to the function named just before it. */
    FOREIGN_BLOCK,
    /** A token of a statement that does not parse. A local one may as well name a type. */
    UNCERTAIN
  }

  public Span span() {
    return new Span(start, end);
  }
}
