package dev.irlens.server.cli;

import dev.irlens.server.analysis.Report;
import dev.irlens.server.cli.Printed.Format;
import dev.irlens.server.query.Repaired;
import dev.irlens.server.report.FileReport;
import dev.irlens.server.report.JsonReport;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "repair",
    description = "Completes a piece of IR to a module, whose first comment says what was assumed.")
final class RepairCommand implements Callable<Integer> {
  @Mixin Options options = new Options();

  @Parameters(paramLabel = "FILE", description = "Any text with IR in it, or - for standard input.")
  String input = "";

  @Option(names = "-o", paramLabel = "OUT", description = "Default: standard output.")
  @Nullable Path output;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Format format = Format.TEXT;

  @Override
  public Integer call() {
    Inputs.refuseToOverwrite(input, output);
    options.validate(Main.engine());
    var repaired = options.ask(Main.engine(), Inputs.read(input, options), input, Repaired::of);
    var text = repaired.repair().text();
    if (format == Format.JSON) {
      var report = Report.of(repaired.toolchain(), List.of());
      var file =
          JsonReport.file(
              new FileReport(Inputs.title(input), repaired.module(), repaired.errors(), report));
      file.retain("path", "toolchain", "diagnostics")
          .put("text", text)
          .put("accepted", repaired.isAccepted());
      repaired.repair().assumptions().forEach(file.putArray("assumptions")::add);
      Inputs.write(output, JsonReport.of(List.of(file)).toPrettyString() + "\n");
    } else {
      Inputs.write(output, text);
      Inputs.tell(Inputs.title(input), repaired.summary());
    }
    return repaired.isAccepted() ? 0 : Main.FINDINGS;
  }
}
