package dev.irlens.server.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.compare.FigureChoice;
import dev.irlens.codegen.compare.Output;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Reducer;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.CommandLine;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a module for as long as a figure of a function stays as unwelcome as it is.
 *
 * @param linesLeft is told the size of each smaller module
 */
public record Shrinking(Queries queries, Run run, Name function, LongConsumer linesLeft) {
  /**
   * A small module in which the figure is still unwelcome, under a comment that says so.
   *
   * @param name as {@link FigureChoice} takes it
   */
  public String keepingFigure(String name) {
    var symbol = function.plain();
    var output = queries.ask(new Side.Compiling(run, null));
    var figure = FigureChoice.of(name, symbol, output.figures().getOrDefault(symbol, Map.of()));
    var isUnwelcome = unwelcome(figure, output.figure(symbol, figure).orElse(0));
    Predicate<Snapshot> property =
        text -> measure(run, text, figure).stream().anyMatch(isUnwelcome);
    var module =
        reduce(property, run, function + " has no " + figure.unit() + " on " + run.title());
    long left = measure(run, Snapshot.of(module), figure).orElse(0);
    return comment(function + " still has " + left + " " + figure.unit() + ".", command(run))
        + module;
  }

  /**
   * The same in which the figure still differs from a base's, in the same direction.
   *
   * @param name none for the worst change
   */
  public String keepingDifference(Base base, @Nullable String name) {
    var sides = Side.ofBase(queries, base);
    var pair =
        Comparison.of(queries, new RunPicker(run.id(), null, -1), sides).pairs().stream()
            .findFirst()
            .orElseThrow(
                () -> new ToolException("The base has no run to compare with " + run.id() + "."));
    var symbol = function.plain();
    var wanted =
        name == null
            ? null
            : FigureChoice.of(
                name, symbol, pair.own().output().figures().getOrDefault(symbol, Map.of()));
    var change =
        pair.changes().stream()
            .map(Comparison.Explained::change)
            .filter(
                each -> each.symbol().equals(symbol) && (wanted == null || each.figure() == wanted))
            .findFirst()
            .orElseThrow(
                () ->
                    new ToolException(
                        "No such figure of " + function + " differs from " + base.title() + "."));
    var other = pair.base().run();
    var figure = change.figure();
    Predicate<Snapshot> property =
        text -> {
          var own = measure(run, text, figure);
          var theirs = own.isEmpty() ? own : measure(other, text, figure);
          return theirs.isPresent()
              && Long.compare(own.getAsLong(), theirs.getAsLong())
                  == Long.compare(change.value(), change.base());
        };
    // Both have to read what llvm-reduce writes.
    var older = other.toolchain().major() < run.toolchain().major() ? other : run;
    var module = reduce(property, older, function + " does not differ");
    var text = Snapshot.of(module);
    var result =
        "%s still has %d %s with the first command, and %d with the second."
            .formatted(
                function,
                measure(other, text, figure).orElse(0),
                figure.unit(),
                measure(run, text, figure).orElse(0));
    return comment(result, command(other), command(run)) + module;
  }

  /**
   * Any call takes some stack, and any coroutine a frame, so those have to stay large. Any kernel
   * has registers and an occupancy, so those must get no better.
   */
  private LongPredicate unwelcome(Figure figure, long now) {
    if (figure == Figure.STACK_BYTES || figure == Figure.FRAME_BYTES) {
      var thresholds = run.thresholds();
      long threshold =
          figure == Figure.STACK_BYTES ? thresholds.stackFrame() : thresholds.coroutineFrame();
      return value -> value > (now > threshold ? threshold : now / 2);
    } else if (figure.cost() == Figure.Cost.SPILL || figure.cost() == Figure.Cost.MEMORY) {
      return value -> value > 0;
    }
    return value -> value > 0 && !figure.prefers(value, now);
  }

  /** Starts from the function's slice, if that has the property. */
  private String reduce(Predicate<Snapshot> property, Run reducer, String whyNot) {
    var whole = Extract.whole(queries.snapshot());
    Predicate<byte[]> holds = bytes -> property.test(Snapshot.of(new String(bytes, UTF_8)));
    var input =
        Stream.of(whole.around(function), whole)
            .map(Extract::bytes)
            .filter(holds)
            .findFirst()
            .orElseThrow(() -> new ToolException(whyNot + ", so there is nothing to keep."));
    return Reducer.reduce(input, holds, queries.llvm(reducer), linesLeft);
  }

  private OptionalLong measure(Run with, Snapshot text, Figure figure) {
    var job = queries.about(text).job(with, Scope.WHOLE);
    return Output.attempt(job, Output.flagsOf(job))
        .success()
        .map(output -> output.figure(function.plain(), figure))
        .orElse(OptionalLong.empty());
  }

  private String command(Run of) {
    return CommandLine.pipe(WholeModule.recipe(queries, of, List.of()).commands(), "reduced.ll");
  }

  private static String comment(String... lines) {
    return String.join("\n", lines).lines().map(line -> "; " + line + "\n").collect(joining());
  }
}
