package dev.irlens.server.cli;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.passes.blame.Bisection;
import dev.irlens.server.query.Bisecting;
import dev.irlens.server.query.Blaming;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Queries;
import dev.irlens.server.report.BlameReport;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.settings.SettingsException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "blame",
    description =
        "Finds the passes without which a figure is better, or the one that brings about a crash or a failing CHECK.")
final class BlameCommand extends FileCommand {
  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "The function. Default: the only one, or the first that crashes.")
  @Nullable String function;

  @Option(
      names = "--figure",
      paramLabel = "NAME",
      description =
          "A figure of the JSON report, or spills, stack or frame. Default: a crash, else a failing CHECK, else the first of those three that is not 0.")
  @Nullable String figure;

  @Option(
      names = "--check",
      paramLabel = "LINE",
      description = "The failing CHECK, by its line or that of its RUN line. Needs --trust.")
  @Nullable Integer line;

  @Option(
      names = "--diff",
      description = "Print what each pass that is blamed did to the function.")
  boolean diff;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Printed.Format format = Printed.Format.TEXT;

  @Override
  public Integer call() {
    var snapshot = Inputs.read(input, options);
    Printed result;
    try (var progress = new Progress()) {
      result = ask(snapshot, queries -> answer(queries, progress::set));
    }
    result.print(format, input);
    return 0;
  }

  private Printed answer(Queries queries, Consumer<String> progress) {
    var bisection = figure == null ? bisect(queries, progress).orElse(null) : null;
    if (bisection != null) {
      var text = bisection.text().lines().map(each -> TextReport.printable(each) + "\n");
      return new Printed(text.collect(joining()), BlameReport.json(bisection));
    }
    if (figure == null
        && !options.trusted
        && !queries.request().plan().script().lines().isEmpty()) {
      Inputs.tell(input, "its CHECK lines are only looked at with --trust.");
    }
    var found =
        Blaming.of(
            queries,
            first(picker().toCompile(queries), queries),
            function(queries, function),
            figure,
            progress);
    return new Printed(
        BlameReport.text(found) + (diff ? BlameReport.diffs(found) : ""), BlameReport.json(found));
  }

  private Optional<Bisection> bisect(Queries queries, Consumer<String> progress) {
    var text = queries.snapshot().text();
    if (line != null) {
      var lack =
          options.trusted
              ? "No CHECK fails on line " + line + "."
              : "--check runs the RUN lines, which needs --trust.";
      return Optional.of(
          Bisecting.check(queries, text.line(Math.max(0, line - 1)), progress)
              .orElseThrow(() -> new SettingsException(lack)));
    }
    var name = function == null ? null : Demangled.functionOrClone(queries, function);
    var within =
        Optional.ofNullable(name)
            .flatMap(queries.snapshot()::function)
            .map(Part::span)
            .orElse(new Span(0, text.length()));
    return Bisecting.crash(queries, picker().all(queries), name, progress)
        .or(() -> Bisecting.check(queries, within, progress));
  }
}
