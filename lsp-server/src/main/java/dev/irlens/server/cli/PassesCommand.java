package dev.irlens.server.cli;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.transform.PassExplorer;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Passes;
import dev.irlens.server.query.Queries;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.settings.SettingsException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "passes", description = "Lists the IR and machine passes that change a function.")
final class PassesCommand extends FileCommand {
  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "The function. Default: the only one.")
  @Nullable String function;

  @Option(
      names = "--before",
      paramLabel = "N",
      description = "Print the function before the N-th pass of the list.")
  @Nullable Integer before;

  @Option(
      names = "--after",
      paramLabel = "N",
      description = "Print the function after the N-th pass of the list.")
  @Nullable Integer after;

  @Option(
      names = "--removed",
      paramLabel = "LINE",
      description = "Tell which pass removes the instruction on this line.")
  @Nullable Integer line;

  @Override
  public Integer call() {
    var snapshot = Inputs.read(input, options);

    if (line != null) {
      var site =
          Site.at(snapshot, snapshot.text().line(Math.max(0, line - 1)).end())
              .orElseThrow(
                  () -> new SettingsException("There is no instruction on line " + line + "."));
      String fate =
          ask(
              snapshot,
              queries ->
                  queries.ask(
                      new Passes.Fate(first(picker().withCodegen(queries), queries), site)));
      Main.OUT.println(fate);
      return 0;
    }
    var changes =
        ask(
            snapshot,
            queries ->
                queries.ask(
                    new Passes(first(picker().withCodegen(queries), queries), chosen(queries))));
    if (before != null) {
      Main.OUT.print(nth(changes, before).before());
    }
    if (after != null) {
      Main.OUT.print(nth(changes, after).after());
    }
    if (before == null && after == null) {
      var rows = new ArrayList<>(List.of(List.of("n", "lines", "tool", "pass")));
      changes.forEach(
          change ->
              rows.add(
                  List.of(
                      "" + rows.size(),
                      "" + change.after().lines().count(),
                      change.tool(),
                      change.pass())));
      Main.OUT.print(TextReport.table(rows));
    }
    return 0;
  }

  private Name chosen(Queries queries) {
    var snapshot = queries.snapshot();
    if (function == null && snapshot.functions().size() != 1) {
      throw new SettingsException(
          input + " has " + snapshot.functions().size() + " functions. Name one with --function.");
    }
    return function == null
        ? requireNonNull(snapshot.functions().get(0).name())
        : Demangled.function(queries, function);
  }

  private static PassExplorer.Change nth(List<PassExplorer.Change> changes, int number) {
    if (number < 1 || number > changes.size()) {
      throw new SettingsException(
          "The list has " + changes.size() + " passes, and no number " + number + ".");
    }
    return changes.get(number - 1);
  }
}
