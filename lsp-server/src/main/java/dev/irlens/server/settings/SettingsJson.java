package dev.irlens.server.settings;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Severity;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads settings from {@code irlens.json} or from an editor. An empty value is one that is not set.
 */
public final class SettingsJson {
  public static final String FILE = "irlens.json";

  public static final List<String> KEYS =
      List.of(
          "target",
          "passes",
          "llvm",
          "optFlags",
          "llcFlags",
          "cuda",
          "timeoutSeconds",
          "lit",
          "updateScripts",
          "severity",
          "show",
          "stackFrameThreshold",
          "coroutineFrameThreshold",
          "machineVerifierLimit",
          "remarkHints");

  private final JsonNode json;
  private final String source;

  private SettingsJson(JsonNode json, String source) {
    this.json = json;
    this.source = source;
  }

  /** An editor's settings, among which there may be others of its own. */
  public static Settings fromEditor(String json) {
    try {
      return new SettingsJson(new ObjectMapper().readTree(json), "The editor's settings")
          .read(null);
    } catch (JsonProcessingException e) {
      throw new SettingsException("The editor's settings are not JSON: " + e.getOriginalMessage());
    }
  }

  /** The nearest {@code irlens.json} above a file. */
  static Settings above(Path file) {
    return Stream.iterate(file.toAbsolutePath().getParent(), Objects::nonNull, Path::getParent)
        .map(folder -> folder.resolve(FILE))
        .filter(Files::isRegularFile)
        .findFirst()
        .map(SettingsJson::fromFile)
        .orElse(Settings.NONE);
  }

  private static Settings fromFile(Path path) {
    JsonNode json;
    try {
      json =
          new ObjectMapper()
              .enable(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readTree(path.toFile());
    } catch (JsonProcessingException e) {
      throw new SettingsException(
          path
              + " is not valid JSON"
              + (e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr())
              + ": "
              + e.getOriginalMessage());
    } catch (IOException e) {
      throw new SettingsException("Cannot read " + e.getMessage());
    }
    if (!json.isObject()) {
      throw new SettingsException(
          path + " must hold one object, such as {\"target\": \"gfx90a\"}.");
    }
    json.fieldNames()
        .forEachRemaining(
            key -> {
              if (!KEYS.contains(key) && !key.equals("$schema")) {
                throw new SettingsException(
                    path
                        + " has no setting \""
                        + key
                        + "\". Its settings are "
                        + String.join(", ", KEYS)
                        + ".");
              }
            });
    return new SettingsJson(json, path.toString()).read(path.getParent());
  }

  /** Paths count from the folder of the file that names them. */
  private Settings read(@Nullable Path folder) {
    var llvm = text("llvm");
    var targets = list("target");
    var optFlags = list("optFlags");
    return new Settings(
        targets == null
            ? null
            : targets.stream()
                .flatMap(each -> Arrays.stream(each.split(",")))
                .map(String::strip)
                .toList(),
        text("passes"),
        llvm == null || llvm.matches("auto|bundled|\\d+") ? llvm : located(llvm, folder),
        optFlags == null
            ? null
            : optFlags.stream().map(flag -> locatePlugin(flag, folder)).toList(),
        list("llcFlags"),
        Optional.ofNullable(text("cuda")).map(path -> located(path, folder)).orElse(null),
        number("timeoutSeconds"),
        new FindingSettings(
            severities(),
            show(),
            number("stackFrameThreshold"),
            number("coroutineFrameThreshold"),
            number("machineVerifierLimit"),
            flag("remarkHints")),
        SuiteJson.read(json.path("lit"), source, folder),
        Optional.ofNullable(text("updateScripts")).map(path -> located(path, folder)).orElse(null));
  }

  private Map<Code, Optional<Severity>> severities() {
    var value = json.path("severity");
    if (json.hasNonNull("severity") && !value.isObject()) {
      throw wrong("severity", "an object, such as {\"dead-alloca\": \"off\"}");
    }
    var levels = new LinkedHashMap<String, String>();
    value.properties().forEach(each -> levels.put(each.getKey(), each.getValue().asText()));
    try {
      return FindingSettings.severities(levels);
    } catch (SettingsException e) {
      throw new SettingsException(source + ": " + e.getMessage());
    }
  }

  private FindingSettings.@Nullable Show show() {
    var show = text("show");
    if (show != null && !show.matches("all|default")) {
      throw wrong("show", "\"all\" or \"default\"");
    }
    return show == null ? null : FindingSettings.Show.valueOf(show.toUpperCase(Locale.ROOT));
  }

  private @Nullable Boolean flag(String key) {
    var value = json.path(key);
    if (json.hasNonNull(key) && !value.isBoolean()) {
      throw wrong(key, "true or false");
    }
    return value.isBoolean() ? Boolean.valueOf(value.asBoolean()) : null;
  }

  private @Nullable Integer number(String key) {
    var value = json.path(key);
    if (json.hasNonNull(key) && !(value.isInt() && value.asInt() > 0)) {
      throw wrong(key, "a whole number above 0");
    }
    return value.isInt() ? Integer.valueOf(value.asInt()) : null;
  }

  /** Tools run in a temporary directory, where a relative path to a plugin leads nowhere. */
  public static String locatePlugin(String flag, @Nullable Path folder) {
    var sides = flag.split("=", 2);
    return sides.length == 2 && sides[0].matches("--?load(-pass-plugin)?")
        ? sides[0] + "=" + located(sides[1], folder)
        : flag;
  }

  private static String located(String path, @Nullable Path folder) {
    return new File(path).isAbsolute()
        ? path
        : new File(folder == null ? null : folder.toFile(), path).getAbsolutePath();
  }

  private @Nullable String text(String key) {
    var value = json.path(key);
    if (json.hasNonNull(key) && !value.isTextual() && !(key.equals("llvm") && value.isInt())) {
      throw wrong(key, "a string");
    }
    return !json.hasNonNull(key) || value.asText().isBlank() ? null : value.asText().strip();
  }

  private @Nullable List<String> list(String key) {
    var value = json.path(key);
    var items =
        value.isArray()
            ? value.valueStream().toList()
            : json.hasNonNull(key) ? List.of(value) : List.<JsonNode>of();
    if (!items.stream().allMatch(JsonNode::isTextual)) {
      throw wrong(key, "a string or a list of strings");
    }
    var texts = items.stream().map(JsonNode::asText).filter(text -> !text.isBlank()).toList();
    return texts.isEmpty() ? null : texts;
  }

  private SettingsException wrong(String key, String wanted) {
    return new SettingsException(source + ": \"" + key + "\" must be " + wanted + ".");
  }
}
