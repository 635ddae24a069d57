package dev.irlens.eclipse.connection;

import org.eclipse.jface.text.BadLocationException;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.IRegion;
import org.eclipse.jface.text.Region;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/**
 * Converts between LSP's positions and Eclipse's offsets, which both count UTF-16 units. What lies
 * past the end of a line or of the text is moved back to that end.
 */
public final class Positions {
  private Positions() {}

  public static Position position(IDocument text, int offset) {
    try {
      int within = Math.min(offset, text.getLength());
      int line = text.getLineOfOffset(within);
      return new Position(line, within - text.getLineOffset(line));
    } catch (BadLocationException e) {
      // Only a thread other than the UI's sees the text shrink, and its answer is dropped.
      return new Position(0, 0);
    }
  }

  public static Range range(IDocument text, int start, int end) {
    return new Range(position(text, start), position(text, end));
  }

  public static int offset(IDocument text, Position position) {
    var line = line(text, position.getLine());
    return line.getOffset() + Math.min(position.getCharacter(), line.getLength());
  }

  public static IRegion region(IDocument text, Range range) {
    int start = offset(text, range.getStart());
    return new Region(start, Math.max(0, offset(text, range.getEnd()) - start));
  }

  /** Without its line end. */
  public static IRegion line(IDocument text, int line) {
    try {
      return text.getLineInformation(line);
    } catch (BadLocationException e) {
      return new Region(text.getLength(), 0);
    }
  }

  public static String slice(IDocument text, IRegion region) {
    try {
      return text.get(region.getOffset(), region.getLength());
    } catch (BadLocationException e) {
      return "";
    }
  }
}
