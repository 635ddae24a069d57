package dev.irlens.server.cli;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.report.Baseline;
import dev.irlens.server.report.FileReport;
import dev.irlens.server.report.TextReport;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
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
  List<String> endings() {
    return Inputs.IR_AND_MIR;
  }

  @Override
  Stage defaultStage() {
    return Stage.CODEGEN;
  }

  @Override
  Function<FileReport, List<Diagnostic>> comparison() {
    return baseline == null ? super.comparison() : new Baseline(baseline)::compare;
  }

  @Override
  List<Diagnostic> relevant(FileReport file) {
    return file.diagnostics();
  }

  @Override
  boolean goesByTheFileAlone() {
    return baseline == null;
  }

  @Override
  String text(FileReport file) {
    boolean linesRun =
        options.trusted && requireNonNullElse(stage, defaultStage()).includes(Stage.TRANSFORM);
    return linesRun ? TextReport.skippedRunLines(file) : "";
  }
}
