package dev.irlens.server.cli;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.report.FileReport;
import dev.irlens.server.report.TextReport;
import picocli.CommandLine.Command;

@Command(name = "frames", description = "Prints the layout of each coroutine frame.")
final class FramesCommand extends BatchCommand {
  @Override
  Stage defaultStage() {
    return Stage.TRANSFORM;
  }

  @Override
  boolean goesByTheFileAlone() {
    return true;
  }

  @Override
  String text(FileReport file) {
    boolean none = file.report().frames().isEmpty() && !Diagnostic.anyError(file.diagnostics());
    return none ? file.path() + ": the pipeline splits no coroutine.\n" : TextReport.frames(file);
  }
}
