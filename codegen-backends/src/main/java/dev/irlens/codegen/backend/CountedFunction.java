package dev.irlens.codegen.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The live registers in a function of machine IR.
 *
 * @param points one for each instruction that is neither in a bundle nor debug information
 * @param peak the index of the first with the most
 * @param limit none on a GPU that is not known here
 */
public record CountedFunction(
    List<MachinePressure.Point> points, int peak, List<Held> live, @Nullable RegisterLimit limit) {
  /**
   * A virtual register that is live at the peak.
   *
   * @param point the index of the first that writes it, or -1
   * @param result which of the virtual registers that are written there it is
   * @param registers how many of the machine's it takes
   */
  public record Held(int point, int result, int registers) {}
}
