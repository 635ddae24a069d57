package dev.irlens.server.query;

import com.google.common.primitives.Ints;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.transform.PassExplorer;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The passes of a run that change a function. */
public record Passes(Run run, Name function) implements Query<List<PassExplorer.Change>> {
  /** A sentence on what becomes of an instruction. */
  public record Fate(Run run, Site site) implements Query<String> {
    @Override
    public String answer(Queries queries) {
      var what = site.value() == null ? "this instruction" : site.value().toString();
      return explorer(queries, run, site.function())
          .removerOf(site)
          .map(pass -> pass + " removes or replaces " + what + ".")
          .orElse("No pass of " + run.pipeline().title() + " removes " + what + ".");
    }

    @Override
    public List<Path> files() {
      return run.files();
    }
  }

  @Override
  public List<PassExplorer.Change> answer(Queries queries) {
    var llcArguments =
        run.generatesCode()
            ? Optional.of(run.target().arguments(List.of()))
            : Optional.<List<String>>empty();
    return explorer(queries, run, function).changes(llcArguments);
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(List<PassExplorer.Change> changes) {
    return Ints.saturatedCast(changes.stream().mapToLong(change -> change.after().length()).sum());
  }

  private static PassExplorer explorer(Queries queries, Run run, Name function) {
    if (queries.snapshot().function(function).isEmpty()) {
      throw new ToolException("The module defines no function " + function + ".");
    }
    var job = queries.job(run, Scope.WHOLE);
    return new PassExplorer(job.extract(), function, run.pipeline(), job.llvm());
  }
}
