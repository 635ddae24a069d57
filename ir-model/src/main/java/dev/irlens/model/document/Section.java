package dev.irlens.model.document;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A function with its body, or a chunk of other entities. It keeps its identity for as long as its
 * text is unchanged, so results can be remembered for it and moved along with it. Its offsets count
 * from its own start.
 */
public final class Section {
  private final List<Chunk> chunks;
  private final int length;

  Section(List<Chunk> chunks) {
    this.chunks = List.copyOf(chunks);
    this.length = chunks.stream().mapToInt(chunk -> chunk.text().length()).sum();
  }

  public List<Chunk> chunks() {
    return chunks;
  }

  public int length() {
    return length;
  }

  public String text() {
    return chunks.stream().map(Chunk::text).collect(joining());
  }

  public boolean isFunction() {
    return chunks.get(0).region() == Piece.Region.HEADER;
  }

  /** Whether one of its statements does not parse. */
  public boolean isBroken() {
    return chunks.stream().anyMatch(Chunk::isBroken);
  }

  /** The token that names the function, if this is one and it has a name. */
  public @Nullable Ref functionName() {
    return isFunction() ? chunks.get(0).pieces().get(0).name() : null;
  }

  /** From the first token to the last. */
  public Span extent() {
    var first = chunks.get(0).pieces();
    var last = chunks.get(chunks.size() - 1);
    return first.isEmpty()
        ? new Span(0, 0)
        : new Span(
            first.get(0).start(),
            length - last.text().length() + last.pieces().get(last.pieces().size() - 1).end());
  }

  /** Its statements as the splitter found them, which needs no parse. */
  public List<Piece> pieces() {
    var pieces = new ArrayList<Piece>();
    int base = 0;
    for (var chunk : chunks) {
      for (var piece : chunk.pieces()) {
        pieces.add(piece.shift(base));
      }
      base += chunk.text().length();
    }
    return pieces;
  }

  public List<Placed> statements() {
    var placed = new ArrayList<Placed>();
    forEachStatement((statement, base) -> placed.add(new Placed(statement, base)));
    return placed;
  }

  /** Visits each statement with the offset that its own count from. */
  public void forEachStatement(ObjIntConsumer<Statement> visit) {
    forEachStatement(chunk -> true, visit);
  }

  /** The same, in some chunks only. */
  public void forEachStatement(Predicate<Chunk> wanted, ObjIntConsumer<Statement> visit) {
    int base = 0;
    for (var chunk : chunks) {
      for (var statement : wanted.test(chunk) ? chunk.statements() : List.<Statement>of()) {
        visit.accept(statement, base);
      }
      base += chunk.text().length();
    }
  }

  /**
   * Whether it may mention one of the names. It is seldom wrong to say yes, and never to say no.
   */
  boolean mayMention(Collection<Name> names) {
    for (var chunk : chunks) {
      for (var name : names) {
        if (chunk.mayMention(name)) {
          return true;
        }
      }
    }
    return false;
  }
}
