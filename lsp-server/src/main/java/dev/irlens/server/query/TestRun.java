package dev.irlens.server.query;

import dev.irlens.passes.checks.Update;
import dev.irlens.passes.checks.Updater;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.settings.SettingsException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a test's RUN lines have printed, from which its checks are made.
 *
 * @param lines skipped ones too
 */
public record TestRun(Toolchain toolchain, List<RunResult> lines) {
  /** None unless some RUN line has reached FileCheck. */
  public static Optional<TestRun> knownFrom(Report report) {
    var toolchain = report.toolchain();
    boolean checks = report.runLines().stream().anyMatch(line -> !line.checked().isEmpty());
    return toolchain != null && checks
        ? Optional.of(new TestRun(toolchain, report.runLines()))
        : Optional.empty();
  }

  /** Runs the lines, and nothing for figures. */
  public static TestRun of(Queries queries) {
    var plan = queries.request().plan();
    if (!queries.request().trust().granted()) {
      throw new SettingsException(
          "Checks are made by running the RUN lines, which needs a trusted workspace, or --trust.");
    } else if (plan.script().lines().isEmpty()) {
      throw new Update.Impossible(
          "The file has no RUN line. Add one that gives the output of opt -S or llc to FileCheck.");
    }
    var toolchain =
        queries.snapshot().mir() != null
            ? MirReports.toolchain(queries, plan)
            : queries
                .ask(Verdict.Of.asPlanned(queries, plan, ModelStage.run(queries.snapshot())))
                .toolchain();
    return new TestRun(toolchain, Reports.runLines(queries, plan, toolchain).results());
  }

  Updater updater(Queries queries) {
    var request = queries.request();
    var plan = request.plan();
    return new Updater(
        queries.snapshot(),
        request.file(),
        lines,
        plan.updateScripts(),
        queries.llvm(toolchain, plan.limit()));
  }

  List<Path> files() {
    return Stamp.files(toolchain, "FileCheck", List.of());
  }
}
