package dev.irlens.server.query;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.compare.Blame;
import dev.irlens.codegen.compare.BlameSearch;
import dev.irlens.codegen.compare.FigureChoice;
import dev.irlens.codegen.compare.Output;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.trace.Trace;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The passes behind a figure, with the steps that they take in the run's list of passes.
 *
 * @param steps for each culprit; those that change the number of instructions most come first
 */
public record Blaming(Run run, Blame blame, Trace trace, List<List<Integer>> steps) {
  /**
   * Leaves passes out.
   *
   * @param figure as {@link FigureChoice} takes it
   */
  public static Blaming of(
      Queries queries, Run run, Name function, @Nullable String figure, Consumer<String> progress) {
    if (run.pipeline().lacksTheRealPasses()) {
      throw run.pipeline().refusal();
    }
    progress.accept("Compiling");
    var output = queries.ask(new Side.Compiling(run, null));
    var job = queries.job(run, Scope.WHOLE);
    var symbol = symbolFor(function, figure, output, job);
    var chosen = FigureChoice.of(figure, symbol, output.figures().getOrDefault(symbol, Map.of()));
    var failing =
        output.failures().keySet().stream()
            .map(name -> Name.plain(Name.Space.GLOBAL, name))
            .toList();
    BlameSearch.Parallel parallel =
        (trials, work) ->
            trials.isEmpty()
                ? List.of()
                : queries.each(trials, (other, passes) -> work.apply(other.llvm(run), passes));
    var blame =
        new BlameSearch(job.on(job.extract().without(failing)), symbol, chosen, parallel, progress)
            .run();
    if (blame.culprits().isEmpty()) {
      return new Blaming(run, blame, Trace.EMPTY, List.of());
    }
    progress.accept("Finding what they changed");
    boolean isPart = symbol.startsWith(function.plain() + ".");
    var trace =
        queries.ask(new Passes(run, isPart ? Name.plain(Name.Space.GLOBAL, symbol) : function));
    // Without its triple, opt does not know a target's own passes.
    var flags = run.pipeline().withFlags(List.of("-mtriple=" + run.target().triple())).allFlags();
    var steps = new ArrayList<List<Integer>>();
    for (var culprit : blame.culprits()) {
      var own = new ArrayList<Integer>();
      culprit.passes().forEach(pass -> own.addAll(pass.stepsIn(trace, flags, job.llvm())));
      own.sort(Comparator.comparingInt(index -> -growth(trace.steps().get(index))));
      steps.add(own);
    }
    return new Blaming(run, blame, trace, steps);
  }

  private static String symbolFor(Name function, @Nullable String figure, Output output, Job job) {
    var backend = job.target().backend();
    var own =
        output.figures().keySet().stream()
            .filter(
                symbol ->
                    symbol.equals(function.plain())
                        || backend.nameOf(symbol).equals(function.plain()))
            .findFirst();
    // What a coroutine spills, it mostly spills in the parts that are split from it.
    var parts =
        output.figures().keySet().stream()
            .filter(symbol -> job.sourceOf(symbol).equals(Optional.of(function)));
    var found =
        Stream.concat(own.stream(), parts)
            .filter(
                symbol ->
                    FigureChoice.isAboveZero(
                        figure, output.figures().getOrDefault(symbol, Map.of())))
            .findFirst()
            .or(() -> own);
    if (found.isPresent()) {
      return found.get();
    }
    var failure = output.failures().getOrDefault(function.plain(), output.failures().get(""));
    var what = figure == null ? "no figures" : "no figure " + figure;
    throw new ToolException(
        function
            + " has "
            + what
            + " on "
            + job.title()
            + ". "
            + requireNonNullElse(failure, "The pipeline may have inlined and deleted it."));
  }

  private static int growth(Trace.Step step) {
    return Math.abs(step.after().instructions().size() - step.before().instructions().size());
  }
}
