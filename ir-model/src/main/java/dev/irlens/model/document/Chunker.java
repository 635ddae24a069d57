package dev.irlens.model.document;

import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Groups the splitter's pieces into chunks, and finds where a rescan meets the old chunks again.
 */
final class Chunker {
  /** Large enough to spread the parser's set-up, small enough to parse within a keystroke. */
  private static final int MOST_PIECES = 32;

  private static final int USUAL_LENGTH = 4096;

  /** The chunks of a text from its start up to {@code end}. */
  record Scan(List<Chunk> chunks, int end, int reach) {}

  private Chunker() {}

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
