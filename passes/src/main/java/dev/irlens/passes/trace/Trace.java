package dev.irlens.passes.trace;

import dev.irlens.passes.diff.Renumbering;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the passes of a run did to one function.
 *
 * @param start the function as the first tool read it
 * @param ran the name of each pass that ran on it or on its module, in order
 * @param ending why it stops short, if it does
 */
public record Trace(
    FunctionText start, List<Step> steps, List<String> ran, @Nullable String ending) {
  public static final Trace EMPTY = new Trace(FunctionText.ABSENT, List.of(), List.of(), null);

  /**
   * A pass that changed the function.
   *
   * @param pass several, with commas, where LLVM prints nothing between them
   * @param position its index in {@code ran}
   * @param flag for a pass of {@code llc}, what its flags call it
   */
  public record Step(
      String pass,
      String tool,
      FunctionText before,
      FunctionText after,
      int position,
      @Nullable FlagName flag) {
    /** Whether no more shows than other numbers of metadata or attribute groups. */
    public boolean onlyRenumbers() {
      return before.resembles(after);
    }

    /** The two texts, with the same numbers for the same things unless nothing else differs. */
    public Renumbering sides() {
      var sides = Renumbering.of(before.text(), after.text(), after.notation());
      return sides.differs()
          ? sides
          : new Renumbering(before.text().lines().toList(), after.text().lines().toList());
    }

    Step with(FunctionText otherAfter, int otherPosition) {
      return new Step(pass, tool, before, otherAfter, otherPosition, flag);
    }
  }

  /**
   * A pass as {@code -stop-before} takes it.
   *
   * @param instance how many of that name ran before it
   */
  public record FlagName(String argument, int instance) {}

  /** The function at the end. */
  public FunctionText last() {
    return steps.isEmpty() ? start : steps.get(steps.size() - 1).after;
  }

  /** This, and then what the next tool did. */
  public Trace then(Trace next) {
    var allSteps = new ArrayList<>(steps);
    next.steps.forEach(step -> allSteps.add(step.with(step.after, ran.size() + step.position)));
    var allRan = Stream.concat(ran.stream(), next.ran.stream()).toList();
    return new Trace(
        ran.isEmpty() && !start.exists() ? next.start : start, allSteps, allRan, next.ending);
  }

  /** With the last step of {@code opt} ending in another print of the same function. */
  public Trace printedAs(FunctionText output) {
    var all = new ArrayList<>(steps);
    int last = (int) steps.stream().filter(step -> step.tool.equals("opt")).count() - 1;
    if (last >= 0 && all.get(last).after.resembles(output)) {
      all.set(last, all.get(last).with(output, all.get(last).position));
    }
    return new Trace(start, all, ran, ending);
  }

  public Trace endedBy(String reason) {
    return new Trace(start, steps, ran, reason);
  }
}
