package dev.irlens.model.syntax;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import org.jspecify.annotations.Nullable;

/** A token and where it stands. Keywords are of the kind {@code WORD}. */
public record Token(Kind kind, String text, int start, int end) {
  /** Apart from {@code PUNCTUATION} and {@code END}, these are the terminals of the grammar. */
  public enum Kind {
    WORD,
    LABEL,
    INTEGER_TYPE,
    INTEGER,
    REAL,
    BYTES,
    QUOTED,
    LOCAL,
    GLOBAL,
    COMDAT,
    METADATA_ID,
    METADATA_NAME,
    GROUP,
    DEBUG_RECORD,
    SUMMARY_ID,
    PUNCTUATION,
    COMMENT,
    INVALID,
    END
  }

  /** Whether this is that word or that punctuation. */
  public boolean is(String expected) {
    return (kind == Kind.WORD || kind == Kind.PUNCTUATION) && text.equals(expected);
  }

  public boolean is(char punctuation) {
    return kind == Kind.PUNCTUATION && text.charAt(0) == punctuation && text.length() == 1;
  }

  public boolean opens() {
    return kind == Kind.PUNCTUATION && "([{<".indexOf(text.charAt(0)) >= 0;
  }

  public boolean closes() {
    return kind == Kind.PUNCTUATION && ")]}>".indexOf(text.charAt(0)) >= 0;
  }

  /** By how much the token changes the depth of brackets. */
  public int nesting() {
    return opens() ? text.length() : closes() ? -1 : 0;
  }

  public Span span() {
    return new Span(start, end);
  }

  /** What the token names, taking {@code %x} for a local, or null if it is no name. */
  public @Nullable Name name() {
    return switch (kind) {
      case LABEL ->
          Name.written(Name.Space.LOCAL, text.substring(0, text.length() - 1).stripTrailing());
      case LOCAL -> in(Name.Space.LOCAL);
      case GLOBAL -> in(Name.Space.GLOBAL);
      case COMDAT -> in(Name.Space.COMDAT);
      case METADATA_ID -> in(Name.Space.METADATA);
      case GROUP -> in(Name.Space.ATTRIBUTES);
      case SUMMARY_ID -> in(Name.Space.SUMMARY);
      default -> null;
    };
  }

  public Name in(Name.Space space) {
    return Name.written(space, text.substring(1).stripLeading());
  }
}
