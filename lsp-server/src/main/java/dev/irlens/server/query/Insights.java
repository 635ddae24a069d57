package dev.irlens.server.query;

import dev.irlens.passes.transform.Transform;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;

/** The coroutine frames that a run builds, and what it leaves dead. */
record Insights(Run run, Scope scope) implements Query<Transform.Insights> {
  @Override
  public Transform.Insights answer(Queries queries) {
    return queries
        .ask(new Transformed.Of(run, scope))
        .transform()
        .insights(run.pipeline(), run.thresholds().coroutineFrame(), queries.llvm(run));
  }

  @Override
  public List<Path> files() {
    return run.files();
  }
}
