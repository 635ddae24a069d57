package dev.irlens.model.document;

import static com.google.common.base.Preconditions.checkState;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Words that make a chunk worth a closer look. Each chunk is searched once, so a keystroke in a
 * long function searches only its own. Clues are constants, as a chunk has room for few answers.
 */
public final class Clue {
  private static final AtomicInteger MADE = new AtomicInteger();

  private final List<String> words;
  private final int searched;
  private final int found;

  public Clue(String... words) {
    int number = MADE.getAndIncrement();
    checkState(2 * number < Integer.SIZE);
    this.words = List.of(words);
    searched = 1 << (2 * number);
    found = searched << 1;
  }

  public boolean isIn(Section section) {
    return section.chunks().stream().anyMatch(this::isIn);
  }

  /** A race only loses an answer. */
  public boolean isIn(Chunk chunk) {
    int known = chunk.clues;
    if ((known & searched) == 0) {
      known |= searched | (words.stream().anyMatch(chunk.text()::contains) ? found : 0);
      chunk.clues = known;
    }
    return (known & found) != 0;
  }
}
