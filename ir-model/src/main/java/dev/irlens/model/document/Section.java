package dev.irlens.model.document;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function with its body, or a chunk of other entities. It keeps its identity for as long as its
 * text is unchanged, so results can be remembered on it and moved along with it. Its offsets count
 * from its own start.
 */
public final class Section {
  private final List<Chunk> chunks;
  private final int length;
  private final Map<Memo<?>, Remembered> memos = new ConcurrentHashMap<>(2);

  /** The key under which one kind of result is remembered. */
  @SuppressWarnings("UnusedTypeParameter") // It ties the key to the type of its results.
  public static final class Memo<T> {}

  private record Remembered(Object context, Optional<?> value) {}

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
    int base = 0;
    for (var chunk : chunks) {
      for (var statement : chunk.statements()) {
        placed.add(new Placed(statement, base));
      }
      base += chunk.text().length();
    }
    return placed;
  }

  /** A result that is computed once, and again whenever the context it depends on is another. */
  @SuppressWarnings("unchecked") // A memo is only ever stored with results of its own type.
  public <T> Optional<T> remember(
      Memo<T> memo, Object context, Function<Section, Optional<T>> search) {
    var known = memos.get(memo);
    if (known == null || !known.context.equals(context)) {
      known = new Remembered(context, search.apply(this));
      memos.put(memo, known);
    }
    return (Optional<T>) known.value;
  }
}
