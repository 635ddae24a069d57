package dev.irlens.server.query;

import dev.irlens.passes.transform.Transform;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;

/** The output of a run's pipeline, and the functions that crash it. */
record Optimised(Run run, Scope scope) implements Query<Transform> {
  @Override
  public Transform answer(Queries queries) {
    var job = queries.job(run, scope);
    return Transform.run(job.extract(), run.steps(queries.snapshot()), job.llvm());
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(Transform transform) {
    return transform.module().map(module -> module.length).orElse(0)
        + transform.logs().stream().mapToInt(String::length).sum();
  }

  @Override
  public boolean lasts(Transform transform) {
    return Query.areOfTheText(transform.diagnostics());
  }
}
