package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Edit;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Edits under a title.
 *
 * @param refusal why there are none
 */
public record Rewrite(String title, List<Edit> edits, @Nullable String refusal) {
  Rewrite(String title, List<Edit> edits) {
    this(title, edits, null);
  }

  /** The edits, or the reason with which they are {@link Refused}. */
  static Rewrite attempt(String title, Supplier<List<Edit>> edits) {
    try {
      return new Rewrite(title, edits.get());
    } catch (Refused refused) {
      return new Rewrite(title, List.of(), requireNonNull(refused.getMessage()));
    }
  }

  boolean isEmpty() {
    return edits.isEmpty() && refusal == null;
  }
}
