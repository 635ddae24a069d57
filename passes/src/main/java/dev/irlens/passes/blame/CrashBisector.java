package dev.irlens.passes.blame;

import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Bisects the passes of some tools, of which the last fails.
 *
 * @param tools each as its name and its arguments
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record CrashBisector(
    byte[] input, List<List<String>> tools, Failure failure, Llvm llvm, Consumer<String> progress) {
  /** Each tool is bisected by itself, while the others run all their passes. */
  public Bisection run() {
    var found = new ArrayList<Execution>();
    for (int i = 0; i < tools.size(); i++) {
      int index = i;
      var all = attempt(index, Execution.ALL);
      if (!all.fails || all.executions.isEmpty() || attempt(index, 0).fails) {
        continue;
      }
      int good =
          Execution.lastGood(0, all.executions.size(), limit -> !attempt(index, limit).fails);
      found.add(all.executions.get(good));
    }
    return new Bisection(
        failure.summary(),
        found,
        "No optional pass is to blame: it also happens with none of them.");
  }

  private record Result(boolean fails, List<Execution> executions) {}

  private Result attempt(int limited, int limit) {
    var module = input;
    var executions = List.<Execution>of();
    for (int i = 0; i < tools.size(); i++) {
      var tool = tools.get(i).get(0);
      var arguments = new ArrayList<>(tools.get(i).subList(1, tools.get(i).size()));
      if (i == limited) {
        arguments.add(Execution.limit(limit));
        progress.accept(tool + " " + Execution.limit(limit));
      }
      var outcome = llvm.run(tool, arguments, module);
      executions = i == limited ? Execution.in(outcome.errors(), tool) : executions;
      if (!outcome.succeeded()) {
        return new Result(Failure.read(tool, withoutCount(outcome)).resembles(failure), executions);
      }
      module = outcome.output();
    }
    return new Result(false, executions);
  }

  /** The first line of a log can be taken for the reason. */
  private static Outcome withoutCount(Outcome outcome) {
    var errors = outcome.errors().replaceAll("(?m)^BISECT: .*\\R", "");
    return new Outcome(outcome.ending(), outcome.status(), new byte[0], errors, Map.of());
  }
}
