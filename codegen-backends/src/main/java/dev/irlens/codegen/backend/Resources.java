package dev.irlens.codegen.backend;

import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one function on one target. One that was not measured is absent.
 *
 * @param symbol its name in the assembly
 * @param function the function of the text that it is, or was split from
 * @param flags what {@code llc} was given besides the target
 * @param label see {@link Target}
 * @param occupancy of a kernel, where its cause is known
 * @param shared of a kernel that has shared memory
 */
public record Resources(
    String symbol,
    @Nullable Name function,
    String target,
    String flags,
    String label,
    Map<Figure, Long> figures,
    @Nullable Occupancy occupancy,
    @Nullable SharedMemory shared) {

  public Resources withShared(@Nullable SharedMemory other) {
    return new Resources(symbol, function, target, flags, label, figures, occupancy, other);
  }

  public Resources withOccupancy(Occupancy other) {
    return new Resources(symbol, function, target, flags, label, figures, other, shared);
  }

  /** Whether it is a GPU's entry point, by the figures that only those have. */
  public boolean isKernel() {
    return figures.containsKey(Figure.VGPR_SPILLS) || figures.containsKey(Figure.REGISTERS);
  }

  /** Whether it is a function of the text, and not a part or a clone of one. */
  public boolean isOfTheText(Backend backend) {
    return function != null
        && (function.plain().equals(symbol) || function.plain().equals(backend.nameOf(symbol)));
  }

  /** What limits a kernel's occupancy, and what its shared memory holds. */
  public List<String> sentences() {
    var sentences = new ArrayList<String>();
    if (occupancy != null) {
      sentences.add(occupancy.describe());
    }
    if (shared != null && function != null) {
      sentences.add(shared.describe(function) + ".");
    }
    return sentences;
  }

  /** A figure with its unit. */
  public String describe(Figure figure) {
    return figure == Figure.OCCUPANCY && occupancy != null
        ? occupancy.unit().count(orZero(figure))
        : orZero(figure) + " " + figure.unit();
  }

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
