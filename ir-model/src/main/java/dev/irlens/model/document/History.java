package dev.irlens.model.document;

import org.jspecify.annotations.Nullable;

/** An earlier version of a document, and the edits that led from it to the present one. */
public final class History {
  private static final int MOST_EDITS = 2_000;

  private record Step(Edit edit, @Nullable Step previous) {}

  private final Snapshot first;
  private final @Nullable Step last;
  private final int count;

  private History(Snapshot first, @Nullable Step last, int count) {
    this.first = first;
    this.last = last;
    this.count = count;
  }

  /** Of a text that has not been edited. */
  public static History of(Snapshot snapshot) {
    return new History(snapshot, null, 0);
  }

  /** With one more edit. This is on the keystroke path. */
  public History then(Snapshot before, Edit edit, Snapshot after) {
    return count < MOST_EDITS
        ? new History(first, new Step(edit, last), count + 1)
        : new History(before, new Step(edit, null), 1);
  }
}
