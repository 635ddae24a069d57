package dev.irlens.server.cli;

import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Knowledge;
import dev.irlens.server.query.Queries;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.report.RemarkReport;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "remarks",
    description =
        "Prints LLVM's optimisation remarks on their lines: what was inlined, vectorised or"
            + " hoisted, and what was not.")
final class RemarksCommand extends FileCommand {
  @Option(names = "--function", paramLabel = "NAME", description = "Only those of this function.")
  @Nullable String function;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Printed.Format format = Printed.Format.TEXT;

  @Override
  public Integer call() {
    var report = ask(Inputs.read(input, options), this::report);
    Main.OUT.print(
        format == Printed.Format.JSON
            ? JsonReport.of(List.of(report.json())).toPrettyString() + "\n"
            : report.text());
    return 0;
  }

  /**
   * The whole module runs even for one function, as inlining goes by its callees' other callers.
   */
  private RemarkReport report(Queries queries) {
    var chosen = first(picker().all(queries), queries);
    var wanted = function == null ? null : Demangled.function(queries, function);
    var remarks =
        queries.ask(new Knowledge.Remarks(chosen, null)).stream()
            .filter(remark -> wanted == null || remark.function().equals(wanted))
            .toList();
    var names = queries.ask(new Demangled(chosen.toolchain()));
    return new RemarkReport(input, queries.snapshot(), chosen, remarks, names);
  }
}
