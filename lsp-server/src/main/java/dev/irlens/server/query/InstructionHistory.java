package dev.irlens.server.query;

import com.google.common.collect.Sets;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.trace.Followed;
import dev.irlens.passes.trace.Story;
import dev.irlens.passes.trace.Trace;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What the passes of a run's pipeline do to an instruction. */
public record InstructionHistory(Run run, Site site) implements Query<Story> {
  /** What the histories of all instructions of a function are read from. */
  private record OfFunction(Run run, Name function) implements Query<Followed> {
    @Override
    public Followed answer(Queries queries) {
      var job = queries.job(run, Scope.WHOLE);
      var failing = queries.ask(new Optimised(run, Scope.WHOLE)).survivors().omitted();
      var extract = job.extract().without(Sets.difference(failing, Set.of(function)));
      return Story.follow(
          extract,
          function,
          run.steps(queries.snapshot()),
          plain(queries, run, function),
          job.llvm());
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public boolean isBrowsed() {
      return true;
    }
  }

  @Override
  public Story answer(Queries queries) {
    var pipeline = run.pipeline();
    if (pipeline.lacksTheRealPasses()) {
      throw pipeline.refusal();
    } else if (run.steps(queries.snapshot()).isEmpty() || pipeline.whyIncomplete() != null) {
      return new Story(
          List.of(), true, "This run has no opt, and an instruction is not followed through llc.");
    }
    var function = site.function();
    return Story.of(
        site, queries.ask(new OfFunction(run, function)), plain(queries, run, function));
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  /** One sentence on whether it is removed, and by which pass. */
  public String remover(Queries queries) {
    var history = queries.ask(this);
    var what = site.value() == null ? "this instruction" : site.value().toString();
    if (history.survives()) {
      return "No pass of " + run.pipeline().title() + " removes " + what + ".";
    }
    return history
        .end()
        .map(event -> event.pass() + " removes or replaces " + what + ".")
        .orElse(history.verdict());
  }

  private static Trace plain(Queries queries, Run run, Name function) {
    return queries.ask(new Passes.OfOpt(run, function, run.steps(queries.snapshot())));
  }
}
