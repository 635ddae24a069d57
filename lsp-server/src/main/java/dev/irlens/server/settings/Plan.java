package dev.irlens.server.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Invocation;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.tool.SearchPath;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Pipeline;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is to run for one file, once all sources of settings have had their say. */
public record Plan(
    String llvm,
    Duration limit,
    List<Path> vendorTools,
    List<Run> runs,
    Map<Run, Origin> origins,
    Script script) {
  private static final int DEFAULT_TIMEOUT_SECONDS = 120;

  /**
   * One pipeline, and the code generation after it.
   *
   * @param target none for the one that the file and the flags give {@code llc}
   */
  public record Run(
      Pipeline pipeline, boolean generatesCode, @Nullable String target, List<String> llcFlags) {}

  /**
   * The lines that chose a run's passes and its target; none for a choice made outside the file.
   */
  public record Origin(Optional<Span> passes, Optional<Span> target) {}

  public static Plan of(
      Snapshot snapshot, @Nullable Path file, Settings flags, Settings editor, Trust trust) {
    var stored = file == null ? Settings.NONE : SettingsJson.above(file);
    var strong = flags.over(SettingsComment.read(snapshot));
    var weak =
        trust.granted()
            ? stored.over(editor)
            : Settings.of(stored.target(), stored.passes()).over(withoutFlags(editor));
    var all = strong.over(weak);
    var script = Script.read(snapshot);
    var invocations =
        Invocation.in(
            script, trust.granted(), file == null ? null : file.toAbsolutePath().getParent());
    var comment =
        new Origin(
            SettingsComment.place(
                snapshot, word -> word.passes() != null && flags.passes() == null),
            SettingsComment.place(
                snapshot, word -> word.target() != null && flags.target() == null));
    var runs = new LinkedHashMap<Run, Origin>();
    for (var entry : invocations.entrySet()) {
      var invocation = entry.getKey();
      var line = Optional.of(entry.getValue());
      var pipeline = invocation.pipeline().orElse(new Pipeline(Pipeline.NONE, List.of()));
      boolean ownTarget = strong.target() == null && invocation.llcFlags().isPresent();
      var origin =
          new Origin(
              strong.passes() == null ? line : comment.passes, ownTarget ? line : comment.target);
      runs(
              strong.passes() == null ? pipeline : new Pipeline(strong.passes(), pipeline.flags()),
              ownTarget ? null : all.target(),
              invocation.llcFlags(),
              all)
          .forEach(run -> runs.putIfAbsent(run, origin));
    }
    if (invocations.isEmpty()
        && (script.lines().isEmpty()
            || !trust.granted()
            || strong.target() != null
            || strong.passes() != null)) {
      runs(
              new Pipeline(requireNonNullElse(all.passes(), Pipeline.DEFAULT), List.of()),
              all.target(),
              Optional.of(List.of()),
              all)
          .forEach(run -> runs.putIfAbsent(run, comment));
    }
    if (!trust.granted()
        && flags.passes() == null
        && runs.keySet().stream().anyMatch(run -> run.pipeline.reachesOutside())) {
      throw new SettingsException(
          "The pipeline has a pass that opens files or a viewer, so it runs only in a trusted workspace.");
    }
    return new Plan(
        requireNonNullElse(all.llvm(), Toolchains.AUTO),
        Duration.ofSeconds(requireNonNullElse(all.timeoutSeconds(), DEFAULT_TIMEOUT_SECONDS)),
        vendorTools(all.cuda(), trust),
        List.copyOf(runs.keySet()),
        Map.copyOf(runs),
        script);
  }

  public Origin originOf(Run run) {
    return requireNonNull(origins.get(run));
  }

  /** The first run that generates code, or else one that does after the first pipeline. */
  public Run primary() {
    return runs.stream()
        .filter(Run::generatesCode)
        .findFirst()
        .orElseGet(
            () ->
                new Run(
                    runs.isEmpty()
                        ? new Pipeline(Pipeline.DEFAULT, List.of())
                        : runs.get(0).pipeline,
                    true,
                    null,
                    List.of()));
  }

  private static List<Run> runs(
      Pipeline bare,
      @Nullable List<String> targets,
      Optional<List<String>> llcFlags,
      Settings all) {
    var pipeline = bare.withFlags(requireNonNullElse(all.optFlags(), List.of()));
    var flags =
        Stream.concat(
                llcFlags.orElse(List.of()).stream(),
                requireNonNullElse(all.llcFlags(), List.<String>of()).stream())
            .toList();
    if (targets == null) {
      return List.of(new Run(pipeline, llcFlags.isPresent(), null, flags));
    }
    // A named target replaces that of a RUN line, with its features.
    Predicate<String> other = flag -> !flag.matches("-(mtriple|mcpu|march|mattr)=.*");
    var kept =
        Stream.concat(
                llcFlags.orElse(List.of()).stream().filter(other),
                requireNonNullElse(all.llcFlags(), List.<String>of()).stream())
            .toList();
    return targets.stream()
        .map(
            target ->
                new Run(
                    new Pipeline(
                        pipeline.passes(), pipeline.flags().stream().filter(other).toList()),
                    true,
                    target,
                    kept))
        .toList();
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
        editor.timeoutSeconds());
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
