package dev.irlens.codegen.backend;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/**
 * The least of a module in which some functions compile just as they do in a run. Trials and
 * further questions use it in place of the whole.
 *
 * @param figures of all its functions
 */
public record Bench(Compilation compilation, List<Resources> figures) {
  /**
   * Throws a {@link ToolException} if the run's own extract does not compile.
   *
   * @param all the run's figures, of which those wanted are a part
   */
  public static Bench of(Job job, List<Resources> wanted, List<Resources> all) {
    var roots = new LinkedHashSet<Name>();
    for (var each : wanted) {
      roots.add(requireNonNull(each.function()));
      kernelsOf(each, job, all).forEach(kernel -> roots.add(requireNonNull(kernel.function())));
    }
    if (roots.size() < job.extract().functions().size()) {
      var slice = compile(job.on(job.extract().faithfulSlice(roots))).orElse(null);
      if (slice != null && wanted.stream().allMatch(slice::agreesWith)) {
        return slice;
      }
    }
    return compile(job).orElseThrow(() -> new ToolException("LLVM fails on the module."));
  }

  /** The function itself if it is a kernel, and else the kernels that use it. */
  public static List<Resources> kernelsOf(Resources function, Job job, List<Resources> all) {
    if (function.isKernel()) {
      return List.of(function);
    }
    return all.stream()
        .filter(each -> each.isKernel() && each.isOfTheText(job.target().backend()))
        .filter(
            each ->
                Reach.of(job.snapshot(), requireNonNull(each.function()))
                    .containsKey(function.function()))
        .toList();
  }

  public Job job() {
    return compilation.job();
  }

  /** The figures of a function after a change; none if it then does not compile. */
  public Optional<Resources> with(Candidate change, String symbol) {
    return compile(job().tuned(change.tunings())).stream()
        .flatMap(tuned -> tuned.figures.stream())
        .filter(each -> each.symbol().equals(symbol))
        .findFirst();
  }

  private static Optional<Bench> compile(Job job) {
    return job.compile()
        .success()
        .map(compilation -> new Bench(compilation, compilation.resources()));
  }

  private boolean agreesWith(Resources inTheRun) {
    return figures.stream()
        .anyMatch(
            each ->
                each.symbol().equals(inTheRun.symbol())
                    && each.figures().equals(inTheRun.figures()));
  }
}
