package dev.irlens.server.analysis;

import com.google.common.collect.Iterables;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Script;
import dev.irlens.server.settings.FindingSettings;
import dev.irlens.server.settings.Ignores;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Decides which findings of a text the user gets, how grave each is, and which are quiet. */
public final class Selection {
  /** What a test is likely to be there to show. */
  private static final Set<Code> ADVICE =
      EnumSet.of(
          Code.UNDEFINED_BEHAVIOR,
          Code.ALLOCA_IN_LOOP,
          Code.LARGE_AGGREGATE,
          Code.CONVERGENCE,
          Code.DEAD_ALLOCA,
          Code.DEAD_INSTRUCTION,
          Code.DEAD_AFTER_PASS,
          Code.COROUTINE_FRAME,
          Code.SPILL,
          Code.SPILLED_VALUE,
          Code.STACK_MEMORY,
          Code.OCCUPANCY,
          Code.SHARED_MEMORY,
          Code.STACK_FRAME);

  private final Snapshot snapshot;
  private final FindingSettings settings;
  private final Ignores ignores;
  private final boolean isTest;
  private final boolean awaitsCleanUp;

  public Selection(Snapshot snapshot, FindingSettings settings) {
    this.snapshot = snapshot;
    this.settings = settings;
    ignores = new Ignores(snapshot);
    isTest = !Script.read(snapshot).lines().isEmpty();
    awaitsCleanUp = Provenance.isGenerated(snapshot) && !Provenance.isOptimised(snapshot);
  }

  public Ignores ignores() {
    return ignores;
  }

  /** Without those that are off or ignored. */
  public List<Diagnostic> of(Iterable<Diagnostic> findings) {
    var selected = new ArrayList<Diagnostic>();
    for (var each : Iterables.concat(findings, ignores.mistakes())) {
      // Without such an error, a module that was never analysed would pass for a sound one.
      if (Report.isRejection(each)) {
        selected.add(each);
        continue;
      }
      var chosen = settings.severity().get(each.code());
      if (ignores.covers(each) || (chosen != null && chosen.isEmpty())) {
        continue;
      }
      // Whoever sets a code's severity wants to hear of it.
      selected.add(chosen != null ? each.withSeverity(chosen.orElseThrow()) : quietened(each));
    }
    DeadCodeGroups.form(selected, snapshot);
    return selected;
  }

  private Diagnostic quietened(Diagnostic finding) {
    var code = finding.code();
    return (isTest && ADVICE.contains(code)) || (awaitsCleanUp && code.marksDeadCode())
        ? finding.quieted()
        : finding;
  }
}
