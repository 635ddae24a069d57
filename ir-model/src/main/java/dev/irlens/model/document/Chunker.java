package dev.irlens.model.document;

import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Groups the splitter's pieces into chunks, and finds where a rescan meets the old chunks again.
 */
final class Chunker {
  /** Large enough to spread the parser's set-up, small enough to parse within a keystroke. */
  private static final int MOST_PIECES = 32;

  private static final int USUAL_LENGTH = 4096;

  /**
   * A long text is scanned in stretches of about this length, each with a margin to look ahead in.
   */
  private static final int STRETCH = 1 << 19;

  private static final int MARGIN = 4096;
  private static final Pattern LIKELY_START = Pattern.compile("\\n(?:define |[@!][\\w.]++ = )");

  /** The chunks of a text from its start up to {@code end}. */
  record Scan(List<Chunk> chunks, int end, int reach) {}

  private Chunker() {}

  /**
   * Scans on all cores, from lines that look like the start of an entity. If one turns out to lie
   * in a string or a comment, the text is scanned in one go.
   */
  static List<Chunk> scanAll(String text) {
    var starts = new ArrayList<>(List.of(0));
    var likely = LIKELY_START.matcher(text);
    for (int from = STRETCH;
        from < text.length() && likely.find(from);
        from = likely.start() + STRETCH) {
      starts.add(likely.start() + 1);
    }
    starts.add(text.length());
    var stretches =
        IntStream.range(1, starts.size())
            .parallel()
            .mapToObj(i -> stretch(text, starts.get(i - 1), starts.get(i)))
            .toList();
    return stretches.stream().allMatch(Optional::isPresent)
        ? stretches.stream().flatMap(each -> each.orElseThrow().stream()).toList()
        : scan(text, Piece.Region.TOP, Map.of()).chunks();
  }

  /**
   * Scans until the text ends or a piece starts where an old chunk of the same region does.
   *
   * @param unchanged the region of each old chunk that the edit left alone, by its offset in the
   *     text
   */
  static Scan scan(String text, Piece.Region first, Map<Integer, Piece.Region> unchanged) {
    var splitter = new Splitter(text, first);
    var chunks = new ArrayList<Chunk>();
    var piece = splitter.next();
    int start = 0;
    int reach;
    do {
      var region = piece == null ? Piece.Region.TOP : piece.kind().region();
      var pieces = new ArrayList<Piece>();
      reach = splitter.reach();
      while (piece != null
          && (pieces.isEmpty()
              || (fits(piece, region, pieces.size(), piece.start() - start)
                  && !resumes(piece, unchanged)))) {
        pieces.add(piece.shift(-start));
        reach = splitter.reach();
        piece = splitter.next();
      }
      int end = piece == null ? text.length() : piece.start();
      chunks.add(new Chunk(text.substring(start, end), region, pieces, reach - end));
      start = end;
    } while (piece != null && !resumes(piece, unchanged));
    return new Scan(chunks, start, reach);
  }

  private static Optional<List<Chunk>> stretch(String text, int start, int end) {
    int limit = Math.min(text.length(), end + MARGIN);
    var next = text.startsWith("define", end) ? Piece.Region.HEADER : Piece.Region.TOP;
    var scan = scan(text.substring(start, limit), Piece.Region.TOP, Map.of(end - start, next));
    return Optional.of(scan.chunks)
        .filter(
            any ->
                start + scan.end == end && (limit == text.length() || start + scan.reach < limit));
  }

  private static boolean fits(Piece piece, Piece.Region region, int count, int length) {
    return piece.kind().region() == region
        && region != Piece.Region.HEADER
        && count < MOST_PIECES
        && length < USUAL_LENGTH;
  }

  private static boolean resumes(Piece piece, Map<Integer, Piece.Region> unchanged) {
    return unchanged.get(piece.start()) == piece.kind().region();
  }
}
