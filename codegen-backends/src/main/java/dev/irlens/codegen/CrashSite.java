package dev.irlens.codegen;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.blame.Bisection;
import dev.irlens.passes.blame.CrashBisector;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.transform.Dumps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure of a tool, with the least input that is known to cause it.
 *
 * @param function none if no single function shows it
 * @param steps the tools that run, of which the last fails
 */
public record CrashSite(
    Extract extract, @Nullable Name function, List<Step> steps, Failure failure, Llvm llvm) {

  /** One run of a tool. */
  public record Step(String tool, List<String> arguments) {}

  /**
   * Runs a job on a culprit's slice or, if that does not fail alike, on what did.
   *
   * @param checks the flag of the machine verifier, if that ran
   */
  public static Optional<CrashSite> of(Job job, Isolation.Culprit culprit, List<String> checks) {
    var steps = new ArrayList<Step>();
    job.pipeline()
        .steps(job.snapshot())
        .forEach(arguments -> steps.add(new Step("opt", arguments)));
    boolean badCode = culprit.failure().log().contains("Bad machine code");
    steps.add(new Step("llc", job.target().arguments(badCode ? checks : List.of())));
    var function = culprit.function();
    if (function != null) {
      var sliced =
          run(culprit.input().faithfulSlice(List.of(function)), function, steps, job.llvm());
      if (sliced.isPresent() && sliced.get().failure.resembles(culprit.failure())) {
        return sliced;
      }
    }
    return run(culprit.input(), function, steps, job.llvm());
  }

  public List<List<String>> commands() {
    return steps.stream().map(step -> llvm.command(step.tool, step.arguments)).toList();
  }

  /** Whether the tools fail in the same way on another module. */
  public boolean recursOn(byte[] other) {
    var module = other;
    for (int i = 0; i < steps.size(); i++) {
      var step = steps.get(i);
      var outcome = llvm.run(step.tool, step.arguments, module);
      if (!outcome.succeeded()) {
        return i == steps.size() - 1 && Failure.read(step.tool, outcome).resembles(failure);
      }
      module = outcome.output();
    }
    return false;
  }

  /** Finds the pass executions that bring the failure about on an extract that has it. */
  public Bisection bisect(Extract input, Consumer<String> progress) {
    var tools =
        steps.stream()
            .map(step -> Stream.concat(Stream.of(step.tool), step.arguments.stream()).toList())
            .toList();
    return new CrashBisector(input.bytes(), tools, failure, llvm, progress).run();
  }

  /** The IR or machine IR that went into the failing pass, with LLVM's heading. */
  public Optional<String> input() {
    var last = steps.get(steps.size() - 1);
    var symbol = failure.symbol() == null && function != null ? function.plain() : failure.symbol();
    var flags =
        last.tool.equals("opt")
            ? List.of("-print-on-crash", "-print-module-scope", "-verify-each")
            : List.of(
                "-print-before-all", "-filter-print-funcs=" + requireNonNullElse(symbol, "*"));
    var printing = new ArrayList<>(steps);
    printing.set(
        steps.size() - 1,
        new Step(last.tool, Stream.concat(last.arguments.stream(), flags.stream()).toList()));
    return run(extract, function, printing, llvm)
        .map(site -> site.failure.log())
        .flatMap(Dumps::last);
  }

  private static Optional<CrashSite> run(
      Extract input, @Nullable Name function, List<Step> steps, Llvm llvm) {
    var module = input.bytes();
    for (int i = 0; i < steps.size(); i++) {
      var outcome = llvm.run(steps.get(i).tool, steps.get(i).arguments, module);
      if (!outcome.succeeded()) {
        var failure = Failure.read(steps.get(i).tool, outcome);
        return Optional.of(new CrashSite(input, function, steps.subList(0, i + 1), failure, llvm));
      }
      module = outcome.output();
    }
    return Optional.empty();
  }
}
