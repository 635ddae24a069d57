package dev.irlens.server.query;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.CrashSite;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.blame.Bisection;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.failure.Reducer;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.CommandLine;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How the tools of a run fail.
 *
 * @param original the failure as the findings have it
 * @param site the same on the least input that causes it
 */
public record Crash(Run run, Isolation.Culprit original, CrashSite site) {

  /** The first failure of some runs on a function, or on any. */
  public static Crash first(Queries queries, List<Run> runs, @Nullable Name function) {
    var where = function == null ? "any function of this module" : function;
    return find(queries, runs, function)
        .orElseThrow(() -> new ToolException("Neither opt nor llc fails on " + where + "."));
  }

  static Optional<Crash> find(Queries queries, List<Run> runs, @Nullable Name function) {
    for (var run : runs) {
      var found =
          among(queries.ask(new Optimised(run, Scope.WHOLE)).culprits(), function, run, queries);
      if (found.isEmpty() && run.generatesCode()) {
        found =
            among(
                queries.ask(new Generated.Of(run, Scope.WHOLE)).culprits(), function, run, queries);
      }
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** On the user's own text where that fails here first, and else on the function's slice. */
  public Recipe recipe() {
    boolean isFirst = original.input().omitted().isEmpty();
    return new Recipe(site.commands(), isFirst ? original.input() : site.extract());
  }

  /** Counts on the input of the recipe, so that a user can run its limits. */
  public Bisection bisect(Consumer<String> progress) {
    return site.bisect(recipe().input(), progress);
  }

  /**
   * A small module that fails the same way, under a comment with the command.
   *
   * @param file where the module will be saved
   */
  public String reduce(String file, LongConsumer linesLeft) {
    var module = Reducer.reduce(site.extract().bytes(), site::recursOn, site.llvm(), linesLeft);
    var command = CommandLine.pipe(site.commands(), file);
    var heading =
        (site.failure().reason() + "\n" + command).lines().map(line -> "; " + line + "\n");
    return heading.collect(joining()) + module;
  }

  private static Optional<Crash> among(
      List<Isolation.Culprit> culprits, @Nullable Name function, Run run, Queries queries) {
    var own = culprits.stream().filter(each -> Objects.equals(each.function(), function)).toList();
    for (var culprit : own.isEmpty() ? culprits : own) {
      boolean wanted = function == null || isOf(culprit, function, queries.snapshot());
      if (wanted && culprit.failure().kind() != Failure.Kind.USAGE) {
        var site = CrashSite.of(queries.job(run, Scope.WHOLE), culprit, run.checks());
        if (site.isPresent()) {
          return Optional.of(new Crash(run, culprit, site.get()));
        }
      }
    }
    return Optional.empty();
  }

  /** A failure is shown on the instruction, which may have been inlined from another function. */
  private static boolean isOf(Isolation.Culprit culprit, Name function, Snapshot snapshot) {
    var own = culprit.function();
    return own == null
        || Extract.whole(snapshot).slice(List.of(own)).functions().contains(function);
  }
}
