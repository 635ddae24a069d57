package dev.irlens.server.cli;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.server.query.Base;
import dev.irlens.server.query.Crash;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.Shrinking;
import dev.irlens.server.settings.SettingsException;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "reduce",
    description =
        "Shrinks a file to a small one that still crashes opt or llc, spills, or differs from a base.")
final class ReduceCommand extends FileCommand {
  private static final String CRASH = "crash";
  private static final String DIFFERENCE = "difference";

  @Option(
      names = "--function",
      paramLabel = "NAME",
      description =
          "The function whose crash or figure to keep. Default: the first that crashes, or the only one.")
  @Nullable String function;

  @Option(
      names = "--keep",
      paramLabel = "WHAT",
      description =
          "crash; spills, stack, frame or a figure of the JSON report, which is to stay unwelcome or, with a base, apart from the base's;"
              + " or difference, for the worst change. Default: crash, or with a base difference.")
  @Nullable String keep;

  @Mixin BaseOptions baseOptions = new BaseOptions();

  @Option(
      names = "-o",
      paramLabel = "OUT",
      description = "Where to write. Default: standard output.")
  @Nullable Path output;

  @Override
  public Integer call() {
    Inputs.refuseToOverwrite(input, output);
    var snapshot = Inputs.read(input, options);
    String reduced;
    try (var progress = new Progress()) {
      progress.set("compiling");
      LongConsumer linesLeft = lines -> progress.set("reducing: " + lines + " lines left");
      reduced = ask(snapshot, queries -> reduce(queries, linesLeft));
    }
    Inputs.write(output, reduced);
    return 0;
  }

  private String reduce(Queries queries, LongConsumer linesLeft) {
    var what = requireNonNullElse(keep, baseOptions.areGiven() ? DIFFERENCE : CRASH);
    if (what.equals(CRASH) && baseOptions.areGiven()) {
      throw new SettingsException("A crash is kept without a base.");
    } else if (what.equals(DIFFERENCE) && !baseOptions.areGiven()) {
      throw new SettingsException("A difference needs a base, such as --base-llvm 19.");
    } else if (what.equals(CRASH)) {
      var saved =
          output == null || output.toString().equals("-")
              ? "reduced.ll"
              : output.toAbsolutePath().toString();
      var name = function == null ? null : Demangled.function(queries, function);
      return Crash.first(queries, picker().all(queries), name).reduce(saved, linesLeft);
    }
    var shrinking =
        new Shrinking(
            queries,
            first(picker().toCompile(queries), queries),
            function(queries, function),
            linesLeft);
    if (!baseOptions.areGiven()) {
      return shrinking.keepingFigure(what);
    }
    return shrinking.keepingDifference(
        new Base(baseOptions.settings(), null, ""), what.equals(DIFFERENCE) ? null : what);
  }
}
