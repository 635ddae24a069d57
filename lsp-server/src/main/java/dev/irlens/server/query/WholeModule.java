package dev.irlens.server.query;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Puts all of a module through the plain tools, for a text in which no function may be missing. */
final class WholeModule {
  private WholeModule() {}

  static <T> T compiled(Queries queries, Run run, BiFunction<Job, byte[], Attempt<T>> llc) {
    var transform = queries.ask(new Optimised(run, Scope.WHOLE));
    if (!transform.culprits().isEmpty()) {
      var culprit = transform.culprits().get(0);
      throw refusal(culprit.failure(), culprit.function());
    }
    var job = queries.job(run, Scope.WHOLE);
    return resultOf(llc.apply(job, transform.module().orElseThrow()), job);
  }

  static Recipe recipe(Queries queries, Run run, List<String> llcFlags) {
    var job = queries.job(run, Scope.WHOLE);
    var commands = new ArrayList<List<String>>();
    run.steps(queries.snapshot()).forEach(step -> commands.add(job.llvm().command("opt", step)));
    commands.add(job.llvm().command("llc", run.target().arguments(llcFlags)));
    return new Recipe(commands, job.extract());
  }

  /** Throws a failure as a message for the user. */
  static <T> T resultOf(Attempt<T> attempt, Job job) {
    var failure = attempt.fault().orElse(null);
    if (failure != null) {
      throw refusal(
          failure, Optional.ofNullable(failure.symbol()).flatMap(job::sourceOf).orElse(null));
    }
    return attempt.success().orElseThrow();
  }

  private static ToolException refusal(Failure failure, @Nullable Name function) {
    return new ToolException(
        failure.diagnostic(Code.CODEGEN_ERROR, new Span(0, 0), function).message());
  }
}
