package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.occupancy.OccupancyFindings;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of running {@code llc} on the functions that it does not fail on.
 *
 * @param outcome none if nothing got through
 * @param survivors the extract that the outcome is of
 */
public record Compiled(
    @Nullable Outcome outcome,
    Extract survivors,
    List<Isolation.Culprit> culprits,
    List<Diagnostic> diagnostics) {

  /**
   * Compiles the pipeline's output for a job's extract.
   *
   * @param checks the flag of the machine verifier, if that is to run
   */
  public static Compiled of(Job job, byte[] module, List<String> checks) {
    return after(job.llc(module, job.tallyingFlags(checks)), job, module, checks);
  }

  /** The same, where it is known what comes of the whole module with those checks. */
  public static Compiled after(
      Attempt<Outcome> whole, Job job, byte[] module, List<String> checks) {
    var isolated = isolate(whole, job, checks);
    var culprits = new ArrayList<>(isolated.culprits());
    var diagnostics = new LinkedHashSet<>(isolated.limit());
    culprits.forEach(
        culprit ->
            diagnostics.addAll(
                OccupancyFindings.explainExcess(BackendErrors.explain(culprit, job, checks), job)));
    // Plain llc compiles what only the machine verifier objects to, so those have figures too.
    if (diagnostics.stream().anyMatch(each -> each.code() == Code.MACHINE_VERIFIER)) {
      var known = culprits.stream().map(Isolation.Culprit::function).toList();
      isolated = isolate(job.llc(module, job.tallyingFlags(List.of())), job, List.of());
      for (var culprit : isolated.culprits()) {
        if (!known.contains(culprit.function())) {
          culprits.add(culprit);
          diagnostics.add(BackendErrors.explain(culprit, job, List.of()));
        }
      }
    }
    var outcome = isolated.result();
    culprits.forEach(culprit -> diagnostics.addAll(Warnings.before(culprit.failure(), job)));
    if (outcome != null) {
      diagnostics.addAll(Warnings.of(outcome.errors(), job));
    }
    return new Compiled(outcome, isolated.survivors(), culprits, List.copyOf(diagnostics));
  }

  private static Isolation.Result<Outcome> isolate(
      Attempt<Outcome> whole, Job job, List<String> checks) {
    var flags = job.tallyingFlags(checks);
    var timeout = whole.fault().filter(failure -> failure.kind() == Failure.Kind.TIMEOUT);
    // Looking for the slow function would take as long again for each, and the cause is known.
    if (timeout.isPresent() && job.target().isGenericGpu()) {
      var culprit = new Isolation.Culprit(timeout.get(), null, job.extract());
      return new Isolation.Result<>(null, job.extract(), List.of(culprit));
    }
    return new Isolation<Outcome>(
            part -> part.equals(job.extract()) ? whole : job.compile(part.bytes(), flags))
        .run(job.extract());
  }
}
