package dev.irlens.server.query;

import dev.irlens.codegen.Compiled;
import dev.irlens.codegen.Measurement;
import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.transform.Transform;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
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
  private static final int LARGE_MODULE = 256 << 10;

  record Of(Run run, Scope scope) implements Query<Generated> {
    @Override
    public Generated answer(Queries queries) {
      var transform = queries.ask(new Optimised(run, scope));
      var module = transform.module().orElse(null);
      if (module == null) {
        return new Generated(List.of(), List.of(), Measurement.NOTHING, transform.survivors());
      }
      // The machine verifier doubles the time of llc, so an idle core gets on with the figures.
      var unchecked =
          module.length > LARGE_MODULE && !run.checks().isEmpty()
              ? queries.guess(other -> measureUnchecked(jobOf(other, transform), module))
              : null;
      var job = jobOf(queries, transform);
      var compiled = Compiled.of(job, module, run.checks());
      var measurement = Optional.<Measurement>empty();
      if (unchecked != null
          && unchecked.hasStarted()
          && compiled.survivors().equals(job.extract())) {
        measurement = queries.get(unchecked);
      } else if (unchecked != null) {
        unchecked.cancel();
      }
      var outcome = compiled.outcome();
      if (measurement.isEmpty() && outcome != null) {
        measurement = Optional.of(measure(job.on(compiled.survivors()), outcome));
      }
      return new Generated(
          compiled.culprits(),
          compiled.diagnostics(),
          measurement.orElse(Measurement.NOTHING),
          compiled.survivors());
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

    private Optional<Measurement> measureUnchecked(Job job, byte[] module) {
      return job.llc(module, job.measuringFlags()).success().map(outcome -> measure(job, outcome));
    }

    private Measurement measure(Job job, Outcome outcome) {
      return Measurement.of(job, outcome, run.thresholds().stackFrame());
    }

    private Job jobOf(Queries queries, Transform transform) {
      return queries.job(run, scope).on(transform.survivors());
    }
  }

  private boolean compiledAtAll() {
    return !culprits.isEmpty() || !measurement.equals(Measurement.NOTHING);
  }
}
