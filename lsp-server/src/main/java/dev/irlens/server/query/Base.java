package dev.irlens.server.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.bitcode.Producer;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.settings.FindingSettings;
import dev.irlens.server.settings.Settings;
import dev.irlens.server.settings.SettingsJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a text is compared with. What it does not say is as for that text.
 *
 * @param text another text; none for the same
 * @param textTitle what to call that
 */
public record Base(Settings settings, @Nullable Snapshot text, String textTitle) {
  /** A blank among the flags stands for none, so that the base can lack those of the other side. */
  public static Settings settings(
      @Nullable String llvm,
      @Nullable String passes,
      @Nullable List<String> target,
      @Nullable List<String> optFlags,
      @Nullable List<String> llcFlags) {
    var located =
        optFlags == null
            ? null
            : withoutBlanks(optFlags).map(flag -> SettingsJson.locatePlugin(flag, null)).toList();
    return new Settings(
        target,
        passes,
        llvm,
        located,
        llcFlags == null ? null : withoutBlanks(llcFlags).toList(),
        null,
        null,
        FindingSettings.NONE,
        null,
        null);
  }

  /** The text of the file in a git revision; none if that lacks the file. */
  public static Optional<Snapshot> inRevision(Queries queries, String revision) {
    var file = queries.request().file();
    if (file == null) {
      throw new ToolException("A revision can only be found for a file that is saved.");
    }
    return queries.git().fileAt(file, revision).map(bytes -> read(queries, bytes));
  }

  /** The module in the content of a file, which may be bitcode. */
  public static Snapshot read(Queries queries, byte[] content) {
    var text =
        Producer.isBitcode(content)
            ? Bitcode.disassemble(queries, content).text()
            : new String(content, UTF_8);
    return Snapshot.of(text.startsWith("\uFEFF") ? text.substring(1) : text);
  }

  public String title() {
    var parts = new ArrayList<String>();
    if (text != null) {
      parts.add(textTitle);
    }
    Optional.ofNullable(settings.llvm()).ifPresent(llvm -> parts.add("LLVM " + llvm));
    Optional.ofNullable(settings.passes()).ifPresent(parts::add);
    Optional.ofNullable(settings.target()).ifPresent(names -> parts.add(String.join(",", names)));
    Optional.ofNullable(settings.optFlags()).ifPresent(flags -> parts.add(titleOf("opt", flags)));
    Optional.ofNullable(settings.llcFlags()).ifPresent(flags -> parts.add(titleOf("llc", flags)));
    return parts.isEmpty() ? "the pinned figures" : String.join(", ", parts);
  }

  private static String titleOf(String tool, List<String> flags) {
    return tool + " " + (flags.isEmpty() ? "without flags" : String.join(" ", flags));
  }

  private static Stream<String> withoutBlanks(List<String> flags) {
    return flags.stream().filter(flag -> !flag.isBlank());
  }
}
