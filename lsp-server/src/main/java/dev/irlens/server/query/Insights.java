package dev.irlens.server.query;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.coro.FrameFinder;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.transform.Transform;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The coroutine frames that a run builds, and what it leaves dead. */
record Insights(Run run, Scope scope) implements Query<Transform.Insights> {
  /** The frame that some steps give a coroutine without its callers. */
  private record OnSlice(Run run, Extract extract, List<List<String>> steps, Name function)
      implements Query<Optional<Frame>> {
    @Override
    public Optional<Frame> answer(Queries queries) {
      return new FrameFinder(extract, steps, queries.llvm(run)).onSlice(function);
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    /** The frames that it goes into are kept. */
    @Override
    public boolean lasts(Optional<Frame> frame) {
      return false;
    }
  }

  /** Lays the frames of a long text out on an idle core, while the pipeline still runs. */
  static void guessAhead(Queries queries, Run run) {
    if (!run.pipeline().isStandard() || run.pipeline().next() != null) {
      return;
    }
    var extract = queries.job(run, Scope.WHOLE).extract();
    var steps = run.pipeline().ownSteps(queries.snapshot());
    for (var function : Coroutines.in(queries.snapshot())) {
      queries.guess(other -> other.ask(new OnSlice(run, extract, steps, function)));
    }
  }

  @Override
  public Transform.Insights answer(Queries queries) {
    var transform = queries.ask(new Transformed.Of(run, scope)).transform();
    return transform.insights(
        run.pipeline(),
        run.thresholds().coroutineFrame(),
        queries.llvm(run),
        (steps, name) -> queries.ask(new OnSlice(run, transform.survivors(), steps, name)));
  }

  @Override
  public List<Path> files() {
    return run.files();
  }
}
