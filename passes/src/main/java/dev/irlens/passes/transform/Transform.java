package dev.irlens.passes.transform;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.coro.FrameFinder;
import dev.irlens.passes.coro.LargeFrames;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.failure.Printed;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The result of the transform stage.
 *
 * @param survivors what is left once the functions that crash are taken out
 * @param module the input of {@code llc}; none if the stage failed as a whole
 * @param logs what each step printed
 */
public record Transform(
    Extract survivors,
    Optional<byte[]> module,
    List<Isolation.Culprit> culprits,
    List<Diagnostic> diagnostics,
    List<String> logs) {

  /** What takes further runs to learn, which code generation need not wait for. */
  public record Insights(List<Frame> frames, List<Diagnostic> diagnostics) {}

  private static final String REMARKS = "-pass-remarks=coro-split";

  /** The remarks become frames, and {@code llc} tells of an unknown CPU or feature too. */
  private static final Pattern TOLD_OTHERWISE =
      Pattern.compile("(?m)^(?:remark: .*Split '|'.*' is not a recognized ).*");

  private static final Pattern OTHER_REMARK = Pattern.compile("(?m)^remark: (?!.*Split ').*");

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Output(byte[] module, List<String> logs) {}

  /** Runs the steps of a pipeline. */
  public static Transform run(Extract extract, List<List<String>> steps, Llvm llvm) {
    var isolated = new Isolation<Output>(part -> attempt(part, steps, llvm)).run(extract);
    var diagnostics = new ArrayList<>(isolated.limit());
    isolated.culprits().forEach(culprit -> diagnostics.add(explain(culprit, steps, llvm)));
    var output = isolated.result();
    return new Transform(
        isolated.survivors(),
        Optional.ofNullable(output).map(Output::module),
        isolated.culprits(),
        diagnostics,
        output == null ? List.of() : output.logs);
  }

  /** What {@code opt} printed that nothing else shows. */
  public Printed printed() {
    return Printed.read(TOLD_OTHERWISE.matcher(String.join("", logs)).replaceAll(""));
  }

  /**
   * The frames that the pipeline built, and what it left dead.
   *
   * @param onSlice the frame that some steps give a coroutine of the survivors without its callers
   */
  public Insights insights(
      Pipeline pipeline,
      long largestQuietFrame,
      Llvm llvm,
      BiFunction<List<List<String>>, Name, Optional<Frame>> onSlice) {
    if (module.isEmpty()) {
      return new Insights(List.of(), List.of());
    }
    var snapshot = survivors.snapshot();
    var steps = pipeline.ownSteps(snapshot);
    var frames = new ArrayList<Frame>();
    for (int i = 0; i < steps.size(); i++) {
      var soFar = steps.subList(0, i + 1);
      frames.addAll(
          new FrameFinder(survivors, soFar, llvm)
              .find(logs.get(i), name -> onSlice.apply(soFar, name)));
    }
    var found = new ArrayList<Diagnostic>();
    frames.forEach(frame -> found.addAll(LargeFrames.explain(frame, largestQuietFrame, snapshot)));
    if (!pipeline.isStandard() && !pipeline.isNone()) {
      found.addAll(Leftovers.find(survivors, steps, frames, llvm));
    }
    return new Insights(frames, found);
  }

  private static Attempt<Output> attempt(Extract extract, List<List<String>> steps, Llvm llvm) {
    var module = extract.bytes();
    var logs = new ArrayList<String>();
    for (var step : steps) {
      var outcome =
          llvm.run("opt", Stream.concat(step.stream(), Stream.of(REMARKS)).toList(), module);
      if (!outcome.succeeded()) {
        return new Attempt.Failed<>(Failure.read("opt", outcome));
      }
      module = outcome.output();
      // Those that the user asks for come from an annotated copy, where they have lines.
      boolean asks = step.stream().anyMatch(flag -> flag.matches("--?pass-remarks.*"));
      logs.add(asks ? OTHER_REMARK.matcher(outcome.errors()).replaceAll("") : outcome.errors());
    }
    return new Attempt.Done<>(new Output(module, logs));
  }

  /**
   * The verifier runs last and cannot know who broke the IR, so it is asked again after each pass.
   */
  private static Diagnostic explain(
      Isolation.Culprit culprit, List<List<String>> steps, Llvm llvm) {
    var failure = culprit.failure();
    var function = culprit.function();
    if (failure.kind() == Failure.Kind.BROKEN_IR && failure.pass() == null) {
      var input =
          function == null ? culprit.input() : culprit.input().faithfulSlice(List.of(function));
      failure =
          Attempt.opt(steps, List.of("-verify-each"), input.bytes(), llvm).fault().orElse(failure);
    }
    return failure.diagnostic(Code.PASS_CRASH, culprit.input().spanOf(function), function);
  }
}
