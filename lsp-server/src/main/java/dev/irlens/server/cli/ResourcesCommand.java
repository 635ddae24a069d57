package dev.irlens.server.cli;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.report.FileReport;
import dev.irlens.server.report.TextReport;
import picocli.CommandLine.Command;

@Command(
    name = "resources",
    description = "Prints the registers, spills and memory of each function on each target.")
final class ResourcesCommand extends BatchCommand {
  @Override
  Stage defaultStage() {
    return Stage.CODEGEN;
  }

  @Override
  boolean goesByTheFileAlone() {
    return true;
  }

  @Override
  String text(FileReport file) {
    boolean none = file.report().resources().isEmpty() && !Diagnostic.anyError(file.diagnostics());
    return none
        ? file.path() + ": no code is generated for any function.\n"
        : TextReport.resources(file);
  }
}
