package dev.irlens.server.cli;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.settings.SettingsException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command about one run of one file. */
abstract class FileCommand implements Callable<Integer> {
  @Mixin Options options = new Options();

  @Parameters(paramLabel = "FILE", description = "A .ll or .bc file, or - for standard input.")
  String input = "";

  @Option(
      names = "--run",
      paramLabel = "ID",
      description =
          "One of the file's runs: its id, or words of that which no other has. Default: the first; for pressure and what-if, all.")
  @Nullable String run;

  RunPicker picker() {
    return new RunPicker(run, null, -1);
  }

  /** Does work that asks about the file's text. */
  <T> T ask(Snapshot snapshot, Function<Queries, T> work) {
    var engine = Main.engine();
    options.validate(engine);
    return options.ask(engine, snapshot, input, work);
  }

  /** The function that an option names, or else the file's only one. */
  Name function(Queries queries, @Nullable String named) {
    var functions = Extract.whole(queries.snapshot()).functions();
    if (named == null && functions.size() != 1) {
      throw new SettingsException(
          input + " has " + functions.size() + " functions. Name one with --function.");
    }
    return named == null ? functions.get(0) : Demangled.functionOrClone(queries, named);
  }

  /** The first of the runs that fit, which is named if there are others. */
  Run first(List<Run> runs, Queries queries) {
    picker().requireFirst(queries, runs.get(0));
    if (runs.size() > 1) {
      var others = runs.stream().skip(1).map(each -> "\n  " + each.id()).collect(joining());
      Main.ERR.println(
          TextReport.printable(
              "irlens: this is the run '"
                  + runs.get(0).id()
                  + "'. With --run there are also:"
                  + others));
    }
    runs.get(0)
        .caveat()
        .ifPresent(
            text -> Main.ERR.println(TextReport.printable("irlens: this runs " + text + ".")));
    return runs.get(0);
  }
}
