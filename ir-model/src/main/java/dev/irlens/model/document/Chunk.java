package dev.irlens.model.document;

import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.StatementParser;
import java.util.Arrays;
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
  private volatile @Nullable Parsed parsed;

  /** What each {@link Clue} has found. */
  int clues;

  /**
   * @param mentioned the sorted hashes of the module-level names in the statements
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Parsed(List<Statement> statements, int[] mentioned, boolean broken) {}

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
    return parse().statements;
  }

  /** Whether one of its statements does not parse. */
  public boolean isBroken() {
    return parse().broken;
  }

  public boolean mentionsModuleNames() {
    return parse().mentioned.length > 0;
  }

  boolean mayMention(Name name) {
    var known = parsed;
    return known == null || Arrays.binarySearch(known.mentioned, name.hashCode()) >= 0;
  }

  /** How many characters after its end had a say in how the chunk was split. */
  int lookahead() {
    return lookahead;
  }

  /** The offset after each line end. */
  int[] lineStarts() {
    return lineStarts;
  }

  private Parsed parse() {
    var known = parsed;
    if (known == null) {
      var statements = StatementParser.parse(text, region, pieces);
      known =
          new Parsed(
              statements,
              hashes(statements),
              statements.stream().anyMatch(Statement.Broken.class::isInstance));
      parsed = known;
    }
    return known;
  }

  private static int[] hashes(List<Statement> statements) {
    var hashes = IntStream.builder();
    for (var statement : statements) {
      for (var ref : statement.refs()) {
        if (ref.name().space() != Name.Space.LOCAL) {
          hashes.add(ref.name().hashCode());
        }
      }
    }
    var sorted = hashes.build().toArray();
    Arrays.sort(sorted);
    return sorted;
  }
}
