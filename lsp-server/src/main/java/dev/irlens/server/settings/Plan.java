package dev.irlens.server.settings;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Invocation;
import dev.irlens.passes.lit.MirTargets;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.lit.Suite;
import dev.irlens.passes.lit.Template;
import dev.irlens.passes.tool.SearchPath;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Pipeline;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is to run for one file, once all sources of settings have had their say.
 *
 * @param llvm the setting that picks the toolchain
 * @param timeoutSeconds none if no source sets it
 * @param choices none for a template, and for a test whose RUN lines give the file to neither
 *     {@code opt} nor {@code llc}
 * @param fallback what a command uses then
 */
public record Plan(
    String llvm,
    @Nullable Integer timeoutSeconds,
    List<Path> vendorTools,
    @Nullable Path updateScripts,
    FindingSettings.Thresholds thresholds,
    List<Choice> choices,
    List<Choice> fallback,
    Script script) {
  private static final int DEFAULT_TIMEOUT_SECONDS = 120;

  public static Plan of(
      Snapshot snapshot, @Nullable Path file, Settings flags, Settings editor, Trust trust) {
    var stored = file == null ? Settings.NONE : SettingsJson.above(file);
    boolean isMir = snapshot.mir() != null;
    // No pipeline runs on machine IR.
    var strong =
        Settings.of(null, isMir ? Pipeline.NONE : null)
            .over(flags)
            .over(SettingsComment.read(snapshot));
    var weak =
        trust.granted()
            ? stored.over(editor)
            : Settings.of(stored.target(), stored.passes()).over(withoutFlags(editor));
    var all = strong.over(weak);
    var comment =
        new Choice.Lines(
            Optional.empty(),
            SettingsComment.place(
                snapshot, word -> word.passes() != null && flags.passes() == null),
            SettingsComment.place(
                snapshot, word -> word.target() != null && flags.target() == null));
    var chooser = new Chooser(strong, all, comment, lacking(all, strong.over(stored).over(editor)));

    var script = Script.read(snapshot).in(requireNonNullElse(all.lit(), Suite.NONE), file);
    var choices = new ArrayList<Choice>();
    var folder = file == null ? null : file.toAbsolutePath().getParent();
    var invocations = isMir ? MirTargets.in(script) : Invocation.in(script, trust, folder);
    invocations.forEach(line -> choices.addAll(chooser.after(line)));
    boolean runLinesDecide =
        !script.lines().isEmpty()
            && trust.granted()
            && strong.target() == null
            && strong.passes() == null;
    if (Template.isOne(script)) {
      choices.clear();
    } else if (choices.isEmpty() && !runLinesDecide) {
      choices.addAll(chooser.bySettings());
    }
    if (!trust.granted()
        && flags.passes() == null
        && choices.stream().anyMatch(choice -> choice.pipeline().reachesOutside())) {
      throw new SettingsException(
          "The pipeline has a pass that opens files or a viewer, so it runs only in a trusted"
              + " workspace.");
    }
    return new Plan(
        requireNonNullElse(all.llvm(), Toolchains.AUTO),
        all.timeoutSeconds(),
        vendorTools(all.cuda(), trust),
        all.updateScripts() == null ? null : new File(all.updateScripts()).toPath(),
        flags.findings().over(stored.findings()).over(editor.findings()).thresholds(),
        choices,
        choices.isEmpty() ? chooser.bySettings() : List.of(),
        script);
  }

  /**
   * What all sources say of findings. Settings that cannot be read say nothing; a plan tells why.
   */
  public static FindingSettings findings(@Nullable Path file, Settings flags, Settings editor) {
    try {
      var stored = file == null ? Settings.NONE : SettingsJson.above(file);
      return flags.findings().over(stored.findings()).over(editor.findings());
    } catch (SettingsException e) {
      return flags.findings().over(editor.findings());
    }
  }

  /** The CPU time that each tool gets. */
  public Duration limit() {
    return Duration.ofSeconds(requireNonNullElse(timeoutSeconds, DEFAULT_TIMEOUT_SECONDS));
  }

  /** The flags that were wanted and are not used. */
  private static List<String> lacking(Settings used, Settings wanted) {
    var flags = new ArrayList<String>();
    if (used.optFlags() == null && wanted.optFlags() != null) {
      flags.addAll(wanted.optFlags());
    }
    if (used.llcFlags() == null && wanted.llcFlags() != null) {
      flags.addAll(wanted.llcFlags());
    }
    return flags;
  }

  /** An editor may take its settings from the workspace too, and flags can run code. */
  private static Settings withoutFlags(Settings editor) {
    return new Settings(
        editor.target(),
        editor.passes(),
        editor.llvm(),
        null,
        null,
        editor.cuda(),
        editor.timeoutSeconds(),
        editor.findings(),
        null,
        null);
  }

  private static List<Path> vendorTools(@Nullable String cuda, Trust trust) {
    var homes =
        (cuda != null
                ? Stream.of(cuda)
                : Stream.of(System.getenv("CUDA_HOME"), System.getenv("CUDA_PATH")))
            .filter(Objects::nonNull)
            .map(File::new)
            .flatMap(home -> Stream.of(new File(home, "bin"), home))
            .filter(File::isDirectory)
            .map(home -> home.toPath().toAbsolutePath());
    return Stream.concat(homes, cuda != null ? Stream.empty() : SearchPath.folders().stream())
        .filter(trust::mayRun)
        .toList();
  }
}
