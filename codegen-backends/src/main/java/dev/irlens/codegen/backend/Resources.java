package dev.irlens.codegen.backend;

import dev.irlens.model.ir.Name;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one function on one target. One that was not measured is absent.
 *
 * @param symbol its name in the assembly
 * @param function the function of the text that it is, or was split from
 * @param flags what {@code llc} was given besides the target
 * @param label see {@link Target}
 */
public record Resources(
    String symbol,
    @Nullable Name function,
    String target,
    String flags,
    String label,
    Map<Figure, Long> figures) {
  public long orZero(Figure figure) {
    return figures.getOrDefault(figure, 0L);
  }

  /** A sum that serves only to compare two versions of one function. */
  public long spillWeight() {
    return figures.entrySet().stream()
        .filter(each -> each.getKey().cost() == Figure.Cost.SPILL)
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
