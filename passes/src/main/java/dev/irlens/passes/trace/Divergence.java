package dev.irlens.passes.trace;

import dev.irlens.passes.diff.Matching;
import dev.irlens.passes.diff.Notation;
import dev.irlens.passes.diff.Renumbering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The pass from which on a function differs between two runs.
 *
 * @param ranIn which of the two pipelines has the pass at that point
 * @param base the function after it in the one run
 * @param own the same in the other
 */
public record Divergence(
    String pass, String tool, RanIn ranIn, FunctionText base, FunctionText own) {
  /** The pipelines that have a pass. */
  public enum RanIn {
    BOTH,
    BASE,
    OWN,
    UNKNOWN
  }

  /** What has to be the same for two texts to agree. */
  public enum Likeness {
    /** All but numbers and the digits in names. */
    TEXT,
    /** For two versions of LLVM, which spell the same things differently. */
    OPCODES;

    public boolean holds(FunctionText one, FunctionText other) {
      if (!one.opcodes().equals(other.opcodes())) {
        return false;
      }
      var notation = one.isMachineIr() ? Notation.MACHINE_IR : Notation.IR_OF_TWO_RUNS;
      return this == OPCODES
          || Renumbering.canonical(one.definition(), notation)
              .equals(Renumbering.canonical(other.definition(), notation));
    }
  }

  /**
   * The pass after the last point at which the two agree, as a difference that goes away again
   * causes nothing. None if they agree at the end, or nowhere.
   */
  public static Optional<Divergence> of(Trace base, Trace own, Likeness likeness) {
    var changes = inStep(base, own);
    for (int i = changes.size(); i >= 0; i--) {
      var left = i == 0 ? base.start() : changes.get(i - 1).base;
      var right = i == 0 ? own.start() : changes.get(i - 1).own;
      if (likeness.holds(left, right)) {
        return i == changes.size() ? Optional.empty() : Optional.of(changes.get(i));
      }
    }
    return Optional.empty();
  }

  public String sentence() {
    return switch (ranIn) {
      case UNKNOWN -> "It first differs after " + pass + ".";
      case BOTH -> "It first differs after " + pass + ", which both run.";
      case BASE -> "It first differs after " + pass + ", which only the base runs there.";
      case OWN -> "It first differs after " + pass + ", which the base does not run there.";
    };
  }

  public Renumbering sides() {
    return Renumbering.of(
        base.text(), own.text(), own.isMachineIr() ? Notation.MACHINE_IR : Notation.IR_OF_TWO_RUNS);
  }

  /** Both texts after each pass that changed either, with the pipelines laid side by side. */
  private static List<Divergence> inStep(Trace base, Trace own) {
    var matching = Matching.of(base.ran(), own.ran());
    var baseSteps = byPosition(base);
    var ownSteps = byPosition(own);
    var states = new ArrayList<Divergence>();
    var left = base.start();
    var right = own.start();
    int i = 0;
    int j = 0;
    while (i < base.ran().size() || j < own.ran().size()) {
      var ranIn = RanIn.BOTH;
      if (i < base.ran().size() && matching.rightOf(i) == Matching.NONE) {
        ranIn = RanIn.BASE;
      } else if (matching.leftOf(j) == Matching.NONE) {
        ranIn = RanIn.OWN;
      }
      var baseStep = ranIn == RanIn.OWN ? null : baseSteps.get(i++);
      var ownStep = ranIn == RanIn.BASE ? null : ownSteps.get(j++);
      left = baseStep == null ? left : baseStep.after();
      right = ownStep == null ? right : ownStep.after();
      var step = ownStep == null ? baseStep : ownStep;
      if (step != null) {
        // The passes of llc over IR are known to have run only where they did something.
        boolean isKnown = step.tool().equals("opt") || step.after().isMachineIr();
        states.add(
            new Divergence(step.pass(), step.tool(), isKnown ? ranIn : RanIn.UNKNOWN, left, right));
      }
    }
    return states;
  }

  private static Map<Integer, Trace.Step> byPosition(Trace trace) {
    var steps = new HashMap<Integer, Trace.Step>();
    trace.steps().forEach(step -> steps.put(step.position(), step));
    return steps;
  }
}
