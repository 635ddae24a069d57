package dev.irlens.model.document;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;

/** A statement, and the offset that its own offsets count from. */
public record Placed(Statement statement, int base) {
  public Span span() {
    return statement.span().shift(base);
  }

  public Span span(Ref ref) {
    return ref.span().shift(base);
  }

  /** The name that the statement defines, or else all of it. */
  public Span nameSpan() {
    var definition = statement.definition();
    return definition == null ? span() : span(definition);
  }

  public Placed shift(int delta) {
    return new Placed(statement, base + delta);
  }
}
