package dev.irlens.server.query;

import dev.irlens.codegen.advice.Trials;
import dev.irlens.codegen.backend.Bench;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel as it compiles with each change that is worth a trial. A callee stands for its kernel.
 */
public record WhatIf(Run run, Name function) implements Query<WhatIf.Table> {
  /**
   * The outcome.
   *
   * @param best the one that the quick fix makes
   */
  public record Table(Resources kernel, List<Trials.Trial> trials, Trials.@Nullable Trial best) {}

  @Override
  public Table answer(Queries queries) {
    if (!(run.target().backend() instanceof Gpu gpu)) {
      throw new ToolException(
          "Changes are tried on GPU kernels, and " + run.target().label() + " is no GPU.");
    } else if (!run.generatesCode()) {
      throw new ToolException("This run generates no code; the file's findings say why.");
    }
    var generated = queries.ask(new Generated.Of(run, Scope.WHOLE));
    var job = queries.job(run, Scope.WHOLE).on(generated.survivors());
    var all = generated.measurement().resources();
    var own =
        all.stream()
            .filter(each -> function.equals(each.function()) && each.isOfTheText(gpu))
            .findFirst()
            .orElseThrow(
                () -> new ToolException("LLVM made no machine code for " + function + "."));
    var kernels = Bench.kernelsOf(own, job, all);
    if (kernels.size() != 1) {
      var lack =
          gpu.measuresByAssembling() && !own.figures().containsKey(Figure.SPILL_STORE_BYTES)
              ? " has no figures from ptxas."
              : " is no kernel, nor the callee of just one.";
      throw new ToolException(function + lack);
    }
    var kernel = kernels.get(0);
    var bench = Bench.of(job, List.of(own), all);
    var pressure = queries.ask(new Pressures(run, List.of(function))).get(function);
    var trials = new Trials(bench, gpu, kernel, pressure == null ? null : pressure.pressure());
    var tried = queries.each(trials.candidates(), (other, candidate) -> trials.run(candidate));
    return new Table(kernel, tried, trials.best(tried).orElse(null));
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  /** A failure may be a time-out. */
  @Override
  public boolean lasts(Table table) {
    return table.trials.stream().allMatch(each -> each.figures() != null);
  }
}
