package dev.irlens.model.ir;

import dev.irlens.model.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/**
 * A value where an instruction takes it. The insides of constants are not kept.
 *
 * @param type the type written before the value or implied by the instruction; none for a callee
 *     and for the parent of an exception pad
 * @param name what a {@code LOCAL} or {@code GLOBAL} operand names
 * @param integer the low 64 bits of an {@code INTEGER} or {@code BOOLEAN} operand
 */
public record Operand(
    @Nullable Type type,
    Kind kind,
    @Nullable Name name,
    long integer,
    int start,
    int valueStart,
    int end) {

  /** The form of the value. */
  public enum Kind {
    LOCAL,
    GLOBAL,
    INTEGER,
    REAL,
    BOOLEAN,
    NULL,
    ZERO,
    METADATA,
    INLINE_ASM,
    OTHER_CONSTANT
  }

  /** The name of the local value or block, if it is one. */
  public @Nullable Name local() {
    return kind == Kind.LOCAL ? name : null;
  }

  /** The operand with its type and attributes. */
  public Span span() {
    return new Span(start, end);
  }

  public Span valueSpan() {
    return new Span(valueStart, end);
  }

  public Operand withType(@Nullable Type implied) {
    return new Operand(implied, kind, name, integer, start, valueStart, end);
  }
}
