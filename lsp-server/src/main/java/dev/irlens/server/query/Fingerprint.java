package dev.irlens.server.query;

import dev.irlens.passes.tool.Stamp;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.settings.SettingsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All besides its text that the report on a module depends on. It takes no parse of the bodies. */
public final class Fingerprint {
  private Fingerprint() {}

  /** None for a test, whose RUN lines may read any file, and where the settings are at fault. */
  public static Optional<String> of(Queries queries) {
    var request = queries.request();
    try {
      var plan = request.plan();
      if (Language.of(queries.snapshot()) != Language.IR || !plan.script().lines().isEmpty()) {
        return Optional.empty();
      }
      var toolchains = queries.toolchains(plan);
      var toolchain = toolchains.get(0);
      var files = new ArrayList<>(Verdict.Of.asPlanned(queries, plan, List.of()).files());
      for (var each : toolchains) {
        files.addAll(Stamp.files(each, "llc", List.of()));
        files.addAll(Stamp.files(each, "llvm-cxxfilt", List.of()));
      }
      for (var entry : Runs.of(queries, plan, plan.choices(), toolchain).entries()) {
        files.addAll(entry.run().files());
      }
      var findings = request.findings();
      var severities = findings.severity().entrySet().stream().map(String::valueOf).sorted();
      var shown = severities.toList() + " " + findings.showsAll();
      // A banner names the host's CPU, which -mcpu=native stands for.
      var banners = toolchains.stream().map(Toolchain::banner).toList();
      return Optional.of(
          List.of(plan, shown, toolchains, banners, files, Stamp.of(files)).toString());
    } catch (ToolException | SettingsException e) {
      return Optional.empty();
    }
  }
}
