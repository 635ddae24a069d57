package dev.irlens.codegen;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.transform.Dumps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A function on which a tool fails, cut down to its slice.
 *
 * @param steps the tools that run, of which the last fails
 */
public record CrashSite(
    Extract slice, Name function, List<Step> steps, Failure failure, Llvm llvm) {
  /** One run of a tool. */
  public record Step(String tool, List<String> arguments) {}

  /** Runs the job on a function's slice, or on all of the module if only that fails. */
  public static Optional<CrashSite> find(Job job, Name function, boolean withCodegen) {
    var steps = new ArrayList<Step>();
    job.pipeline()
        .steps(job.snapshot())
        .forEach(arguments -> steps.add(new Step("opt", arguments)));
    if (withCodegen) {
      steps.add(new Step("llc", job.target().arguments(List.of(Codegen.VERIFY))));
    }
    return Stream.of(job.extract().faithfulSlice(List.of(function)), job.extract())
        .flatMap(input -> run(input, function, steps, job.llvm()).stream())
        .filter(site -> site.failure.kind() != Failure.Kind.USAGE)
        .filter(
            site ->
                site.slice.roots() != null
                    || site.failure.symbol() == null
                    || site.slice.sourceOf(site.failure.symbol()).equals(Optional.of(function)))
        .findFirst();
  }

  public List<List<String>> commands() {
    return steps.stream().map(step -> llvm.command(step.tool, step.arguments)).toList();
  }

  /** The IR or machine IR that went into the failing pass, with LLVM's heading. */
  public Optional<String> input() {
    var last = steps.get(steps.size() - 1);
    var flags =
        last.tool.equals("opt")
            ? List.of("-print-on-crash", "-print-module-scope", "-verify-each")
            : List.of(
                "-print-before-all",
                "-filter-print-funcs=" + requireNonNullElse(failure.symbol(), function.plain()));
    var printing = new ArrayList<>(steps);
    printing.set(
        steps.size() - 1,
        new Step(last.tool, Stream.concat(last.arguments.stream(), flags.stream()).toList()));
    return run(slice, function, printing, llvm)
        .map(site -> site.failure.log())
        .flatMap(Dumps::last);
  }

  private static Optional<CrashSite> run(
      Extract input, Name function, List<Step> steps, Llvm llvm) {
    var module = input.bytes();
    for (int i = 0; i < steps.size(); i++) {
      var outcome = llvm.run(steps.get(i).tool, steps.get(i).arguments, module);
      if (!outcome.succeeded()) {
        return Optional.of(
            new CrashSite(
                input,
                function,
                steps.subList(0, i + 1),
                Failure.read(steps.get(i).tool, outcome),
                llvm));
      }
      module = outcome.output();
    }
    return Optional.empty();
  }
}
