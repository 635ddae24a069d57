package dev.irlens.codegen.backend;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * How many registers a function may have.
 *
 * @param spare those of another kind, in which the allocator can park values
 * @param sentence the limit and its cause, without a full stop
 * @param steps the most registers for each occupancy that the other limits allow, the fewest first
 */
public record RegisterLimit(
    long registers, long spare, String sentence, List<Step> steps, Occupancy.Unit unit) {
  /** So many registers, or fewer, leave room for so many waves or warps. */
  public record Step(long registers, long occupancy) {}

  /** The amounts up to a limit after which the occupancy falls. */
  public static List<Step> steps(long limit, LongUnaryOperator occupancy) {
    var steps = new ArrayList<Step>();
    for (long amount = 1; amount <= limit; amount++) {
      long here = occupancy.applyAsLong(amount);
      if (here > 0 && (amount == limit || occupancy.applyAsLong(amount + 1) < here)) {
        steps.add(new Step(amount, here));
      }
    }
    return steps;
  }
}
