package dev.irlens.server.query;

import dev.irlens.codegen.advice.SpillAdvice;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;

/**
 * What a {@code spill} finding says of its cause and its cure.
 *
 * @param survivors the extract that the figures are of
 * @param all the figures of the run
 */
record Remedy(Run run, Extract survivors, Resources spilling, List<Resources> all)
    implements Query<Diagnostic> {
  @Override
  public Diagnostic answer(Queries queries) {
    var job = queries.job(run, Scope.WHOLE).on(survivors);
    return SpillAdvice.of(job, (Gpu) run.target().backend(), spilling, all);
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  /** It may tell of a time-out. */
  @Override
  public boolean lasts(Diagnostic addition) {
    return false;
  }
}
