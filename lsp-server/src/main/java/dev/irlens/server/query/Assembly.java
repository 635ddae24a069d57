package dev.irlens.server.query;

import dev.irlens.codegen.Listing;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The assembly that the plain tools give for a run. */
public record Assembly(Run run) implements Query<Listing> {
  /** For each of its lines, the instruction that it was made for. */
  public record Sources(Run run) implements Query<List<Optional<Site>>> {
    @Override
    public List<Optional<Site>> answer(Queries queries) {
      var lines = queries.ask(new Assembly(run)).text().lines().toList();
      return Listing.sources(lines, queries.job(run, Scope.WHOLE));
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(List<Optional<Site>> sources) {
      return sources.size() * Long.BYTES;
    }
  }

  @Override
  public Listing answer(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    var transform = queries.ask(new Optimised(run, Scope.WHOLE));
    if (!transform.culprits().isEmpty()) {
      var culprit = transform.culprits().get(0);
      throw refusal(culprit.failure(), culprit.function());
    }
    var attempt = Listing.of(job, transform.module().orElseThrow());
    var failure = attempt.fault().orElse(null);
    if (failure != null) {
      throw refusal(
          failure, Optional.ofNullable(failure.symbol()).flatMap(job::sourceOf).orElse(null));
    }
    return attempt.success().orElseThrow();
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(Listing listing) {
    return listing.text().length();
  }

  /** What gives the same assembly in a terminal. */
  public Recipe recipe(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    var commands = new ArrayList<List<String>>();
    run.steps(queries.snapshot()).forEach(step -> commands.add(job.llvm().command("opt", step)));
    commands.add(job.llvm().command("llc", run.target().arguments(List.of())));
    return new Recipe(commands, job.extract());
  }

  private static ToolException refusal(Failure failure, @Nullable Name function) {
    return new ToolException(
        failure.diagnostic(Code.CODEGEN_ERROR, new Span(0, 0), function).message());
  }
}
