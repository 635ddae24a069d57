package dev.irlens.server.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.settings.SettingsComment;
import dev.irlens.server.settings.SettingsException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/** All that the report on a module depends on. It does not even take a split of the text. */
public final class Fingerprint {
  private Fingerprint() {}

  /**
   * None for what may be a test, whose RUN lines may read any file, and where the settings are at
   * fault.
   *
   * @param ofFile gives the file's place and settings, whatever its own text is
   */
  public static Optional<String> of(String text, Queries ofFile) {
    if (text.contains("RUN:")) {
      return Optional.empty();
    }
    var queries = ofFile.about(Snapshot.of(SettingsComment.linesIn(text)));
    var request = queries.request();
    try {
      var plan = request.plan();
      var toolchains = queries.toolchains(plan);
      var files = new LinkedHashSet<>(Run.programsIn(plan.vendorTools()));
      for (var toolchain : toolchains) {
        files.addAll(Stamp.files(toolchain, "llvm-as", List.of()));
        files.addAll(Stamp.files(toolchain, "llvm-cxxfilt", List.of()));
        for (var choice : plan.choices()) {
          files.addAll(Stamp.files(toolchain, "opt", choice.pipeline().allFlags()));
          files.addAll(Stamp.files(toolchain, "llc", choice.llcFlags()));
        }
      }
      var findings = request.findings();
      var severities = findings.severity().entrySet().stream().map(String::valueOf).sorted();
      var shown = severities.toList() + " " + findings.showsAll();
      // A banner names the host's CPU, which -mcpu=native stands for.
      var banners = toolchains.stream().map(Toolchain::banner).toList();
      var hash = Hashing.murmur3_128().hashBytes(text.getBytes(UTF_8));
      return Optional.of(
          List.of(hash, plan, shown, toolchains, banners, files, Stamp.of(List.copyOf(files)))
              .toString());
    } catch (ToolException | SettingsException e) {
      return Optional.empty();
    }
  }
}
