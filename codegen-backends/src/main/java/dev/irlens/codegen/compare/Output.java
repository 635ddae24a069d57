package dev.irlens.codegen.compare;

import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.blame.ToolFlags;
import dev.irlens.passes.coro.FrameFinder;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What the tools of one compilation made, with no tie to them left.
 *
 * @param optimised the input of {@code llc}
 * @param figures by symbol
 * @param assembly by symbol
 * @param failures by the function on which a tool fails, a line on that; an empty name for them all
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Output(
    byte[] optimised,
    Map<String, Map<Figure, Long>> figures,
    Map<String, String> assembly,
    Map<String, String> failures) {
  private static final String FRAME_REMARKS = "-pass-remarks=coro-split";

  /** What {@code opt} made. */
  record Middle(byte[] module, Map<String, Long> frames) {}

  /** The functions on which a tool fails are left out. */
  public static Output of(Job job) {
    var isolated =
        new Isolation<Output>(part -> attempt(job.on(part), flagsOf(job))).run(job.extract());
    var failures = new LinkedHashMap<String, String>();
    for (var culprit : isolated.culprits()) {
      var function = culprit.function();
      failures.put(function == null ? "" : function.plain(), culprit.failure().summary());
    }
    var rest = isolated.result();
    if (rest == null) {
      failures.putIfAbsent("", "The tools fail on too many functions.");
      return new Output(new byte[0], Map.of(), Map.of(), failures);
    }
    return new Output(rest.optimised, rest.figures, rest.assembly, failures);
  }

  /** Those that the job's own run has. */
  public static ToolFlags flagsOf(Job job) {
    return new ToolFlags(job.pipeline().steps(job.snapshot()), List.of());
  }

  public static Attempt<Output> attempt(Job job, ToolFlags flags) {
    return optimise(job, flags.opt()).then(middle -> generate(job, middle, flags.llc()));
  }

  /** What a job's {@code llc} makes of this output's IR. */
  public Attempt<Output> recompiled(Job job) {
    return generate(job, new Middle(optimised, Map.of()), List.of());
  }

  public OptionalLong figure(String symbol, Figure figure) {
    var value = figures.getOrDefault(symbol, Map.of()).get(figure);
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }

  static Attempt<Middle> optimise(Job job, List<List<String>> steps) {
    var module = job.extract().bytes();
    var frames = new LinkedHashMap<String, Long>();
    for (var step : steps) {
      var outcome =
          job.llvm()
              .run("opt", Stream.concat(step.stream(), Stream.of(FRAME_REMARKS)).toList(), module);
      if (!outcome.succeeded()) {
        return new Attempt.Failed<>(Failure.read("opt", outcome));
      }
      frames.putAll(FrameFinder.sizes(outcome.errors()));
      module = outcome.output();
    }
    return new Attempt.Done<>(new Middle(module, frames));
  }

  static Attempt<Output> generate(Job job, Middle middle, List<String> flags) {
    var all = Stream.concat(job.measuringFlags().stream(), flags.stream()).toList();
    return job.llc(middle.module, all)
        .then(outcome -> new Attempt.Done<>(read(job.read(outcome), middle)));
  }

  private static Output read(Compilation compilation, Middle middle) {
    var figures = new LinkedHashMap<String, Map<Figure, Long>>();
    for (var each : compilation.resources()) {
      figures.put(each.symbol(), new EnumMap<>(each.figures()));
    }
    middle.frames.forEach(
        (symbol, size) ->
            figures
                .computeIfAbsent(symbol, none -> new EnumMap<>(Figure.class))
                .put(Figure.FRAME_BYTES, size));
    return new Output(middle.module, figures, compilation.functions(), Map.of());
  }
}
