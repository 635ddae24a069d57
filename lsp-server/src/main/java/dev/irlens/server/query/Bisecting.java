package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.blame.Bisection;
import dev.irlens.passes.blame.CheckBisector;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Run;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the pass execution that brings about a crash or the failure of a CHECK line. */
public final class Bisecting {
  private Bisecting() {}

  /** None if no tool fails on the function, or on any. */
  public static Optional<Bisection> crash(
      Queries queries, List<Run> runs, @Nullable Name function, Consumer<String> progress) {
    return Crash.find(queries, runs, function).map(crash -> crash.bisect(progress));
  }

  /**
   * None if no check fails there, or the RUN lines may not run.
   *
   * @param within where the check or its RUN line is
   */
  public static Optional<Bisection> check(Queries queries, Span within, Consumer<String> progress) {
    var request = queries.request();
    var plan = request.plan();
    if (!request.trust().granted() || plan.script().lines().isEmpty()) {
      return Optional.empty();
    }
    var snapshot = queries.snapshot();
    var toolchain =
        queries.ask(Verdict.Of.asPlanned(queries, plan, ModelStage.run(snapshot))).toolchain();
    for (var line : Reports.runLines(queries, plan, toolchain).faults().entrySet()) {
      for (var fault : line.getValue()) {
        boolean meant =
            within.touches(fault.span().start()) || within.touches(line.getKey().start());
        if (fault.code() == Code.FILECHECK && meant) {
          var llvm = queries.llvm(toolchain, plan.limit());
          return Optional.of(
              new CheckBisector(
                      snapshot, plan.script(), line.getKey(), fault, request.file(), llvm, progress)
                  .run());
        }
      }
    }
    return Optional.empty();
  }
}
