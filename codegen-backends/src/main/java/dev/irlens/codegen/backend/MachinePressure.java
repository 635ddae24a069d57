package dev.irlens.codegen.backend;

import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The live registers at each instruction of a function's machine code. Its sites are those of the
 * annotated module that was compiled.
 *
 * @param peak the index of the first point with the most registers
 * @param live for each register that is live there, the instructions that may have written it
 * @param inMemory the registers' worth that was spilled already when the points were counted
 * @param caveat a sentence on how the code differs from what the plain tools give, or nothing
 */
public record MachinePressure(
    List<Point> points, int peak, List<List<Site>> live, long inMemory, String caveat) {
  /**
   * One instruction.
   *
   * @param registers what counts against the limit
   * @param kinds the count for each kind of register, where the target has several
   */
  public record Point(@Nullable Site site, int registers, Map<Figure, Integer> kinds) {}

  public int most() {
    return points.get(peak).registers;
  }
}
