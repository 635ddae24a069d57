package dev.irlens.model.document;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Supplier;

/** The characters of one version of a document, held in chunks. */
public final class Text {
  private final List<Chunk> chunks;

  /** The offset of each chunk, and last the length of the text. */
  private final int[] starts;

  /** The line on which each chunk starts, and last the line on which the text ends. */
  private final int[] lines;

  /** No chunk was split by anything further past its end. */
  private final int longestLookahead;

  private final Supplier<Boolean> hasSurrogates = Suppliers.memoize(this::findSurrogates);

  /** The text after an edit, in which {@code added} chunks replace {@code removed} ones. */
  record Change(Text text, int first, int removed, int added) {}

  private Text(List<Chunk> chunks, int[] starts, int[] lines, int longestLookahead) {
    this.chunks = chunks;
    this.starts = starts;
    this.lines = lines;
    this.longestLookahead = longestLookahead;
  }

  static Text of(String text) {
    return new Text(List.of(), new int[1], new int[1], 0).splice(0, 0, Chunker.scanAll(text));
  }

  private Text splice(int from, int to, List<Chunk> added) {
    var next = new ArrayList<>(chunks);
    next.subList(from, to).clear();
    next.addAll(from, added);
    return new Text(
        next,
        Columns.spliceSums(
            starts, from, to, added.stream().mapToInt(chunk -> chunk.text().length()).toArray()),
        Columns.spliceSums(
            lines, from, to, added.stream().mapToInt(chunk -> chunk.lineStarts().length).toArray()),
        added.stream().mapToInt(Chunk::lookahead).reduce(longestLookahead, Math::max));
  }

  Change replace(Span span, String replacement) {
    int first = chunkAt(Math.max(0, span.start() - longestLookahead - 1));
    while (first < chunks.size() - 1
        && starts[first + 1] + chunks.get(first).lookahead() <= span.start()) {
      first++;
    }
    int untouched = chunkAt(span.end()) + 1;
    int growth = replacement.length() - span.length();
    for (int margin = 2; ; margin *= 4) {
      int limit = Math.min(chunks.size(), untouched + margin);
      var window =
          slice(new Span(starts[first], span.start()))
              + replacement
              + slice(new Span(span.end(), starts[limit]));
      var unchanged = new HashMap<Integer, Piece.Region>();
      for (int i = untouched; i < limit; i++) {
        unchanged.put(starts[i] + growth - starts[first], chunks.get(i).region());
      }
      var scan = Chunker.scan(window, chunks.get(first).region(), unchanged);
      if (limit == chunks.size() || scan.reach() < window.length()) {
        int kept =
            scan.end() == window.length()
                ? chunks.size()
                : chunkAt(starts[first] + scan.end() - growth);
        return new Change(
            splice(first, kept, scan.chunks()), first, kept - first, scan.chunks().size());
      }
    }
  }

  public int length() {
    return starts[chunks.size()];
  }

  public int lineCount() {
    return lines[chunks.size()] + 1;
  }

  public String slice(Span span) {
    var out = new StringBuilder(span.length());
    for (int i = chunkAt(span.start()); i < chunks.size() && starts[i] < span.end(); i++) {
      out.append(
          chunks
              .get(i)
              .text()
              .substring(
                  Math.max(0, span.start() - starts[i]),
                  Math.min(span.end(), starts[i + 1]) - starts[i]));
    }
    return out.toString();
  }

  public int codePoints(Span span) {
    return hasSurrogates.get() ? (int) slice(span).codePoints().count() : span.length();
  }

  /** The tokens of a span that starts between tokens, placed in the whole text. */
  public List<Token> tokens(Span span) {
    return Lexer.tokens(slice(span)).stream()
        .map(t -> new Token(t.kind(), t.text(), t.start() + span.start(), t.end() + span.start()))
        .toList();
  }

  public LineColumn position(int offset) {
    int chunk = chunkAt(offset);
    int line = lines[chunk] + floor(chunks.get(chunk).lineStarts(), offset - starts[chunk]) + 1;
    return new LineColumn(line, offset - lineStart(line));
  }

  /** The offset of a position. One past the end of its line, or of the text, means that end. */
  public int offset(LineColumn position) {
    if (position.line() >= lineCount()) {
      return length();
    }
    var line = line(Math.max(0, position.line()));
    return line.start() + Math.max(0, Math.min(position.column(), line.length()));
  }

  /** A line without its line end. */
  public Span line(int line) {
    int start = lineStart(line);
    if (line + 1 >= lineCount()) {
      return new Span(start, length());
    }
    int next = lineStart(line + 1);
    boolean twoCharacters = next - start >= 2 && slice(new Span(next - 2, next)).equals("\r\n");
    return new Span(start, next - (twoCharacters ? 2 : 1));
  }

  /** How the first line ends, for new lines to match. */
  public String lineEnd() {
    return lineCount() > 1
        ? slice(new Span(/* start= */ line(0).end(), /* end= */ lineStart(1)))
        : "\n";
  }

  /** The offset at which a line starts. A line past the last starts at the end of the text. */
  public int lineStart(int line) {
    if (line <= 0 || line >= lineCount()) {
      return line <= 0 ? 0 : length();
    }
    int chunk = floor(lines, line - 1);
    return starts[chunk] + chunks.get(chunk).lineStarts()[line - 1 - lines[chunk]];
  }

  @Override
  public String toString() {
    return String.join("", Lists.transform(chunks, Chunk::text));
  }

  List<Chunk> chunks() {
    return chunks;
  }

  int start(int chunk) {
    return starts[chunk];
  }

  int chunkAt(int offset) {
    return Math.min(chunks.size() - 1, floor(starts, offset));
  }

  private boolean findSurrogates() {
    return chunks.stream()
        .map(Chunk::text)
        .anyMatch(text -> text.codePointCount(0, text.length()) < text.length());
  }

  /** The last index whose value is at most the key, or -1. */
  static int floor(int[] sorted, int key) {
    int low = 0;
    int high = sorted.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] <= key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }
}
