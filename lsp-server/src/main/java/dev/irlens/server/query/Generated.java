package dev.irlens.server.query;

import dev.irlens.codegen.Compiled;
import dev.irlens.codegen.Measurement;
import dev.irlens.codegen.Tally;
import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.parts.Partition;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.transform.Transform;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What code generation makes of a run's optimised module.
 *
 * @param culprits the functions on which {@code llc} fails
 * @param survivors the extract that the measurement is of
 */
record Generated(
    List<Isolation.Culprit> culprits,
    List<Diagnostic> diagnostics,
    Measurement measurement,
    Extract survivors) {
  record Of(Run run, Scope scope) implements Query<Generated> {
    /** A slice is there to answer quickly, so the machine verifier waits for the whole module. */
    @Override
    public Generated answer(Queries queries) {
      var transformed = queries.ask(new Transformed.Of(run, scope));
      if (transformed.modules().isEmpty()) {
        return nothing(transformed.transform());
      } else if (scope.roots() != null) {
        return generate(queries, List.of());
      }
      // Few modules pass the budget, so the longest work does not wait to hear of it.
      var checked = queries.fork(other -> generate(other, run.checks()));
      var budget = queries.ask(new Unverified(run)).orElse(null);
      if (budget == null) {
        return queries.get(checked);
      }
      checked.cancel();
      var verified = queries.fork(other -> budget.verifyOthers(jobOf(other), run.checks()));
      return generate(queries, List.of()).withVerdictOf(queries.get(verified));
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public boolean lasts(Generated generated) {
      return generated.compiledAtAll()
          && Query.areOfTheText(generated.diagnostics)
          && Query.areOfTheText(generated.measurement.diagnostics());
    }

    private Generated generate(Queries queries, List<String> checks) {
      if (!queries.ask(new Transformed.ForCodegen(run, scope)).isWhole()) {
        var inParts = tallied(queries, checks);
        if (inParts.isPresent()) {
          return inParts.get();
        }
      }
      // Where a part fails, the whole module says why.
      var transform = queries.ask(new Optimised(run, scope));
      return transform
          .module()
          .map(module -> inOnePiece(queries, transform, module, checks))
          .orElseGet(() -> nothing(transform));
    }

    private Generated inOnePiece(
        Queries queries, Transform transform, byte[] module, List<String> checks) {
      var job = queries.job(run, scope).on(transform.survivors());
      boolean hasFigures = queries.knows(new Tallied(run, scope, List.of()));
      if (module.length <= Partition.PART_SIZE
          || checks.isEmpty()
          || !(hasFigures || queries.hasCoresToSpare())) {
        return measured(job, Compiled.of(job, module, checks));
      }
      // The machine verifier doubles the time of llc, so it goes to another core. The figures come
      // first, as their spills are still to be traced.
      var verifying = queries.fork(other -> jobOf(other).verify(module, checks));
      var unchecked = tallied(queries, List.of());
      var verdict = queries.get(verifying);
      var failure = verdict.fault().orElse(null);
      if (failure == null) {
        return unchecked.orElseGet(() -> measured(job, Compiled.of(job, module, checks)));
      }
      // A failure is told as the whole run meets it, but that would only run out of time again.
      return measured(
          job,
          failure.kind() == Failure.Kind.TIMEOUT
              ? Compiled.after(verdict, job, module, checks)
              : Compiled.of(job, module, checks));
    }

    private Generated measured(Job job, Compiled compiled) {
      var rest = job.on(compiled.survivors());
      var outcome = compiled.outcome();
      return new Generated(
          compiled.culprits(),
          compiled.diagnostics(),
          outcome == null ? Measurement.NOTHING : measure(rest, Tally.of(rest, outcome)),
          compiled.survivors());
    }

    /** None if {@code llc} fails. */
    private Optional<Generated> tallied(Queries queries, List<String> checks) {
      var job = jobOf(queries);
      return queries
          .ask(new Tallied(run, scope, checks))
          .map(
              tally ->
                  new Generated(List.of(), tally.warnings(), measure(job, tally), job.extract()));
    }

    private Measurement measure(Job job, Tally tally) {
      return Measurement.of(job, tally, run.thresholds().stackFrame());
    }

    private Job jobOf(Queries queries) {
      return Transformed.job(queries, run, scope);
    }
  }

  private static Generated nothing(Transform transform) {
    return new Generated(List.of(), List.of(), Measurement.NOTHING, transform.survivors());
  }

  /** With what only the machine verifier has found in another compilation. */
  private Generated withVerdictOf(Compiled verified) {
    var allCulprits = new ArrayList<>(culprits);
    var known = culprits.stream().map(Isolation.Culprit::function).toList();
    verified.culprits().stream()
        .filter(each -> !known.contains(each.function()))
        .forEach(allCulprits::add);
    var all = new ArrayList<>(diagnostics);
    verified.diagnostics().stream()
        .filter(each -> each.code() == Code.MACHINE_VERIFIER || each.code() == Code.TIMEOUT)
        .forEach(all::add);
    return new Generated(allCulprits, all, measurement, survivors);
  }

  private boolean compiledAtAll() {
    return !culprits.isEmpty() || !measurement.equals(Measurement.NOTHING);
  }
}
