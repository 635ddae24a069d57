package dev.irlens.server.query;

import dev.irlens.codegen.Listing;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.transform.OutputLines;
import dev.irlens.server.analysis.Run;
import java.util.List;
import java.util.Optional;

/** The IR that {@code opt} prints after a run's pipeline. */
record OptimisedText(Run run) implements Product {
  @Override
  public Listing answer(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    var text = OutputLines.text(steps(queries), job.extract().bytes(), job.llvm());
    return new Listing(WholeModule.resultOf(text, job), "llvm");
  }

  @Override
  public Recipe recipe(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    var steps = OutputLines.printing(steps(queries));
    return new Recipe(
        steps.stream().map(step -> job.llvm().command("opt", step)).toList(), job.extract());
  }

  @Override
  public List<Optional<Site>> trace(String text, Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    return OutputLines.sources(text, job.extract(), steps(queries), job.llvm());
  }

  private List<List<String>> steps(Queries queries) {
    if (run.pipeline().whyIncomplete() != null) {
      throw run.pipeline().refusal();
    }
    return run.pipeline().ownSteps(queries.snapshot());
  }
}
