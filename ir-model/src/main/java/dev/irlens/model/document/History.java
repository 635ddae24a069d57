package dev.irlens.model.document;

import dev.irlens.model.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recent edits of a document, as what it takes to undo them. It holds no snapshot.
 *
 * <p>Steps gather in one list until that is full, and then push out the list before it. So
 * forgetting costs nothing, and at least one full list is always remembered.
 */
public final class History {
  private static final History EMPTY = new History(null, null);
  private static final int MOST_STEPS = 4_096;
  private static final int MOST_CHARACTERS = 1 << 21;

  /** A line end with its indentation, or a completed word. */
  private static final int LONGEST_KEYSTROKE = 16;

  /**
   * @param typed whether it is a run of keystrokes, which the next may continue
   * @param count the steps of its list up to this one
   * @param characters the removed text that those hold
   */
  private record Step(
      Edit undo, boolean typed, @Nullable Step previous, int count, long characters) {}

  private final @Nullable Step recent;
  private final @Nullable Step older;

  private History(@Nullable Step recent, @Nullable Step older) {
    this.recent = recent;
    this.older = older;
  }

  /** Of a text that has not been edited. */
  public static History of(Snapshot snapshot) {
    return EMPTY;
  }

  /** With one more edit. This is on the keystroke path. */
  public History then(Snapshot before, Edit edit, Snapshot after) {
    var span = edit.span();
    if (span.length() > MOST_CHARACTERS) {
      return EMPTY;
    }
    int end = span.end() + after.text().length() - before.text().length();
    boolean small = edit.text().length() <= LONGEST_KEYSTROKE;
    if (recent != null && recent.typed && small) {
      var run = recent.undo.span();
      if (run.end() == span.end() && run.contains(span)) {
        var undo = Edit.delete(new Span(run.start(), end));
        return new History(
            new Step(undo, true, recent.previous, recent.count, recent.characters), older);
      }
    }
    var undo = new Edit(new Span(span.start(), end), before.text().slice(span));
    boolean typed = small && span.length() == 0;
    if (recent == null || recent.count == MOST_STEPS || recent.characters > MOST_CHARACTERS) {
      return new History(new Step(undo, typed, null, 1, span.length()), recent);
    }
    return new History(
        new Step(undo, typed, recent, recent.count + 1, recent.characters + span.length()), older);
  }

  /**
   * The edits that take a part of the present text back in time, the latest first. Their offsets
   * count from the start of that part, which grows where an edit reached over its ends.
   */
  public List<Edit> undoing(Span part) {
    var edits = new ArrayList<Edit>();
    int start = part.start();
    int end = part.end();
    for (var undo : undos()) {
      var span = undo.span();
      int growth = undo.text().length() - span.length();
      if (span.end() <= start) {
        start += growth;
        end += growth;
      } else if (span.start() < end) {
        var inside = new Span(Math.max(start, span.start()), Math.min(end, span.end()));
        edits.add(new Edit(inside.shift(-start), undo.text()));
        start = Math.min(start, span.start());
        end = Math.max(end, span.end()) + growth;
      }
    }
    return edits;
  }

  private List<Edit> undos() {
    var undos = new ArrayList<Edit>();
    for (var step = recent; step != null; step = step.previous) {
      undos.add(step.undo);
    }
    for (var step = older; step != null; step = step.previous) {
      undos.add(step.undo);
    }
    return undos;
  }
}
