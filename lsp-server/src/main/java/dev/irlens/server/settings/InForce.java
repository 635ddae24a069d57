package dev.irlens.server.settings;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Pipeline;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The value that a setting has for a text in an editor, and who has set it.
 *
 * @param from {@code comment}, {@code run-lines}, {@code irlens.json}, {@code editor} or {@code
 *     default}
 */
public record InForce(String value, String from) {
  /** For {@code target}, {@code passes} and {@code llvm}. The order is that of {@link Plan}. */
  public static Map<String, InForce> of(
      Snapshot snapshot, @Nullable Path file, Settings editor, Trust trust) {
    var stored = file == null ? Settings.NONE : SettingsJson.above(file);
    var sources = new LinkedHashMap<String, Settings>();
    sources.put("comment", SettingsComment.read(snapshot));
    sources.put("run-lines", ofRunLines(Plan.of(snapshot, file, Settings.NONE, editor, trust)));
    sources.put(
        SettingsJson.FILE,
        trust.granted() ? stored : Settings.of(stored.target(), stored.passes()));
    sources.put("editor", editor);
    return Map.of(
        "target",
            first(
                sources,
                each -> each.target() == null ? null : String.join(", ", each.target()),
                "the file's own"),
        "passes", first(sources, Settings::passes, Pipeline.DEFAULT),
        "llvm", first(sources, Settings::llvm, Toolchains.AUTO));
  }

  private static Settings ofRunLines(Plan plan) {
    var passes =
        plan.choices().stream()
            .filter(choice -> choice.passesFrom() == Choice.Source.RUN_LINE)
            .map(choice -> choice.pipeline().allPasses())
            .distinct()
            .collect(joining("; "));
    var targets =
        plan.choices().stream()
            .filter(choice -> choice.targetFrom() == Choice.Source.RUN_LINE)
            .map(choice -> ("llc " + String.join(" ", choice.llcFlags())).strip())
            .distinct()
            .toList();
    return Settings.of(targets.isEmpty() ? null : targets, passes.isEmpty() ? null : passes);
  }

  private static InForce first(
      Map<String, Settings> sources,
      Function<Settings, @Nullable String> setting,
      String otherwise) {
    for (var source : sources.entrySet()) {
      var value = setting.apply(source.getValue());
      if (value != null) {
        return new InForce(value, source.getKey());
      }
    }
    return new InForce(otherwise, "default");
  }
}
