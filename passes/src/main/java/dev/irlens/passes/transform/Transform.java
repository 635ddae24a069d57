package dev.irlens.passes.transform;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.coro.FrameFinder;
import dev.irlens.passes.coro.LargeFrames;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The result of the transform stage.
 *
 * @param survivors what is left once the functions that crash are taken out
 * @param module the input of {@code llc}; none if the stage failed as a whole
 */
public record Transform(
    Extract survivors, Optional<byte[]> module, List<Diagnostic> diagnostics, String remarks) {
  /** What takes further runs to learn, which code generation need not wait for. */
  public record Insights(List<Frame> frames, List<Diagnostic> diagnostics) {}

  private static final List<String> REMARKS = List.of("-pass-remarks=coro-split");

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Output(byte[] module, String remarks) {}

  /**
   * Runs the pipeline. With {@code forCodegen} it also lowers what coroutines the pipeline leaves.
   */
  public static Transform run(Extract extract, Pipeline pipeline, boolean forCodegen, Llvm llvm) {
    var snapshot = extract.snapshot();
    var steps =
        forCodegen ? pipeline.steps(snapshot) : pipeline.arguments(snapshot).stream().toList();
    var isolated = new Isolation<Output>(part -> attempt(part, steps, llvm)).run(extract);
    var diagnostics = new ArrayList<>(isolated.limit());
    isolated.culprits().forEach(culprit -> diagnostics.add(explain(culprit, steps, llvm)));
    var output = isolated.result();
    return new Transform(
        isolated.survivors(),
        Optional.ofNullable(output).map(Output::module),
        diagnostics,
        output == null ? "" : output.remarks);
  }

  /** The frames that the pipeline built, and what it left dead. */
  public Insights insights(Pipeline pipeline, Llvm llvm) {
    var snapshot = survivors.snapshot();
    var arguments = pipeline.arguments(snapshot).orElse(null);
    if (module.isEmpty() || arguments == null) {
      return new Insights(List.of(), List.of());
    }
    var frames = new FrameFinder(survivors, arguments, llvm).find(remarks);
    var found = new ArrayList<Diagnostic>();
    frames.forEach(frame -> found.addAll(LargeFrames.explain(frame, snapshot)));
    if (!pipeline.isStandard() && !pipeline.passes().equals(Pipeline.NONE)) {
      found.addAll(Leftovers.find(survivors, arguments, frames, llvm));
    }
    return new Insights(frames, found);
  }

  private static Attempt<Output> attempt(Extract extract, List<List<String>> steps, Llvm llvm) {
    Attempt<Output> state = new Attempt.Done<>(new Output(extract.bytes(), ""));
    for (int i = 0; i < steps.size(); i++) {
      var step = steps.get(i);
      boolean first = i == 0;
      state =
          state.then(
              before ->
                  Pipeline.opt(step, REMARKS, before.module, llvm)
                      .then(
                          outcome ->
                              new Attempt.Done<>(
                                  new Output(
                                      outcome.output(),
                                      first ? outcome.errors() : before.remarks))));
    }
    return state;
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
          Pipeline.opt(steps.get(0), List.of("-verify-each"), input.bytes(), llvm)
              .fault()
              .orElse(failure);
    }
    return failure.diagnostic(Code.PASS_CRASH, culprit.input().spanOf(function), function);
  }
}
