package dev.irlens.model.syntax;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Ref;
import org.jspecify.annotations.Nullable;

/**
 * The text of one statement as the splitter sees it, before any parsing.
 *
 * @param name what a top-level piece defines
 */
public record Piece(Kind kind, int start, int end, @Nullable Ref name) {
  /** What the first tokens say the piece is. */
  public enum Kind {
    DEFINE,
    DECLARE,
    GLOBAL,
    TYPE,
    COMDAT,
    ATTRIBUTES,
    METADATA,
    NAMED_METADATA,
    SUMMARY,
    SETTING,
    /** Anything else outside functions. */
    OTHER,
    /** A label, instruction or debug record. */
    IN_BODY,
    /** The brace that ends a function. */
    CLOSE;

    public Region region() {
      return switch (this) {
        case DEFINE -> Region.HEADER;
        case IN_BODY, CLOSE -> Region.BODY;
        default -> Region.TOP;
      };
    }
  }

  /** The parts of a module that different rules of the grammar parse. */
  public enum Region {
    TOP,
    HEADER,
    BODY
  }

  public Span span() {
    return new Span(start, end);
  }

  public Piece shift(int delta) {
    var moved =
        name == null
            ? null
            : new Ref(name.name(), name.role(), name.start() + delta, name.end() + delta);
    return new Piece(kind, start + delta, end + delta, moved);
  }
}
