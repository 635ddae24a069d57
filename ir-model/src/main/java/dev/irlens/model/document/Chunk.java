package dev.irlens.model.document;

import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.StatementParser;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A short run of statements with its text, parsed when first asked for. It does not know where it
 * stands, so snapshots can share it.
 */
public final class Chunk {
  private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

  private final String text;
  private final Piece.Region region;
  private final List<Piece> pieces;
  private final int lookahead;
  private final int[] lineStarts;
  private volatile @Nullable List<Statement> statements;

  Chunk(String text, Piece.Region region, List<Piece> pieces, int lookahead) {
    this.text = text;
    this.region = region;
    this.pieces = List.copyOf(pieces);
    this.lookahead = lookahead;
    var starts = IntStream.builder();
    if (text.indexOf('\r') < 0) {
      for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) {
        starts.add(end + 1);
      }
    } else {
      LINE_END.matcher(text).results().forEach(end -> starts.add(end.end()));
    }
    this.lineStarts = starts.build().toArray();
  }

  public String text() {
    return text;
  }

  public Piece.Region region() {
    return region;
  }

  public List<Piece> pieces() {
    return pieces;
  }

  public List<Statement> statements() {
    var parsed = statements;
    if (parsed == null) {
      parsed = StatementParser.parse(text, region, pieces);
      statements = parsed;
    }
    return parsed;
  }

  /** How many characters after its end had a say in how the chunk was split. */
  int lookahead() {
    return lookahead;
  }

  /** The offset after each line end. */
  int[] lineStarts() {
    return lineStarts;
  }
}
