package dev.irlens.codegen.pressure;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.RegisterLimit;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How many registers a GPU function needs along its text.
 *
 * @param unit what the registers are called
 * @param source who counted them, and when
 * @param peakAt none if the instruction with the most comes from no line
 * @param inMemory see {@link MachinePressure}
 * @param lines the instructions that became machine code, each with the most at any of that
 * @param live what the registers hold at the peak, the largest group first
 * @param unrolled the loops at the peak that the pipeline unrolls
 * @param caveat how it differs from what the plain tools give, or nothing
 */
public record Pressure(
    Name function,
    String unit,
    String source,
    @Nullable RegisterLimit limit,
    int peak,
    @Nullable Site peakAt,
    long inMemory,
    List<Line> lines,
    List<Group> live,
    List<Unrolled> unrolled,
    String caveat) {

  /** An instruction of the function. */
  public record Line(Site site, int registers, Map<Figure, Integer> kinds) {}

  /**
   * Registers that hold the like.
   *
   * @param description what they hold: "float accumulators of the loop %body"
   * @param named whether that says more than that they are the rest
   */
  public record Group(String description, int registers, List<Site> values, boolean named) {}

  /** A loop of the text, of whose body passes make so many copies. */
  public record Unrolled(Name function, Name header, int copies) {}

  /** How many registers have to go at the least, for nothing to be spilled to memory. */
  public long excess() {
    return inMemory + (limit == null ? 0 : Math.max(0, peak - limit.registers() - limit.spare()));
  }
}
