package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import java.nio.file.Path;
import java.util.List;

/**
 * A question about one text. It is a record, and its own key: its components and {@link #files}
 * hold all that the answer depends on besides that text.
 */
public interface Query<T> {
  /** Works the answer out, asking other queries as it needs them. */
  T answer(Queries queries);

  /** The tools, libraries and other files whose change would change the answer. */
  List<Path> files();

  /** Roughly how many bytes the answer holds. */
  default int weight(T answer) {
    return 1024;
  }

  /**
   * Whether a user goes through the answer piece by piece. The latest few of those are kept
   * whatever they weigh, while there is memory.
   */
  default boolean isBrowsed() {
    return false;
  }

  /** Whether asking again would give the same, which a time-out or a lack of memory need not. */
  default boolean lasts(T answer) {
    return true;
  }

  /** Whether none of the findings may be the fault of the machine. */
  static boolean areOfTheText(List<Diagnostic> findings) {
    return findings.stream()
        .noneMatch(
            each ->
                each.code() == Code.TIMEOUT
                    || each.code() == Code.LIMIT
                    || each.code() == Code.TOOLCHAIN);
  }
}
