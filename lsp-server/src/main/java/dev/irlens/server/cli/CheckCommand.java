package dev.irlens.server.cli;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.report.Baseline;
import dev.irlens.server.report.FileReport;
import dev.irlens.server.report.TextReport;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Prints the editor's diagnostics.")
final class CheckCommand extends BatchCommand {
  @Option(
      names = "--baseline",
      paramLabel = "OLD.json",
      description =
          "Fail where spills, scratch, stack or a frame grew, or occupancy fell, since this JSON report.")
  @Nullable Path baseline;

  @Override
  Stage defaultStage() {
    return Stage.CODEGEN;
  }

  @Override
  UnaryOperator<FileReport> amendment() {
    if (baseline == null) {
      return super.amendment();
    }
    var old = new Baseline(baseline);
    return file ->
        file.withDiagnostics(
            Stream.concat(file.diagnostics().stream(), old.compare(file).stream())
                .sorted(Diagnostic.IN_TEXT_ORDER)
                .toList());
  }

  @Override
  String text(FileReport file, TextReport printer) {
    return printer.diagnostics(file)
        + (options.trusted && requireNonNullElse(stage, defaultStage()).includes(Stage.TRANSFORM)
            ? TextReport.skippedRunLines(file)
            : "");
  }
}
