package dev.irlens.server.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.irlens.passes.lit.Suite;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the setting {@code lit}. */
final class SuiteJson {
  private static final String PROJECT = "%{project}";

  private SuiteJson() {}

  /**
   * None if it is not set.
   *
   * @param folder that of the file that holds it; none for an editor's settings
   */
  static @Nullable Suite read(JsonNode json, String source, @Nullable Path folder) {
    if (json.isMissingNode() || json.isNull() || (json.isObject() && json.isEmpty())) {
      return null;
    }
    var keys = List.of("substitutions", "tools", "features");
    if (!json.isObject() || !json.propertyStream().allMatch(each -> keys.contains(each.getKey()))) {
      throw wrong(source, "lit", "an object with substitutions, tools or features");
    }
    var tools = new ArrayList<String>();
    for (var tool : texts(json, "tools", source)) {
      var file = new File(tool);
      if (file.getParent() == null || file.isAbsolute()) {
        tools.add(tool);
      } else {
        tools.add(new File(folder == null ? null : folder.toFile(), tool).getAbsolutePath());
      }
    }
    return new Suite(substitutions(json, source, folder), tools, texts(json, "features", source));
  }

  private static Map<String, String> substitutions(
      JsonNode json, String source, @Nullable Path folder) {
    var given = json.path("substitutions");
    var all = new HashMap<String, String>();
    for (var each : given.properties()) {
      if (each.getKey().matches("%[^\\s%]+") && each.getValue().isTextual()) {
        var text = each.getValue().asText();
        // The folder's name is no place for further substitutions.
        var place = String.valueOf(folder).replace(File.separatorChar, '/').replace("%", "%%");
        all.put(each.getKey(), folder == null ? text : text.replace(PROJECT, place));
      }
    }
    if (json.has("substitutions") && (!given.isObject() || all.size() < given.size())) {
      throw wrong(
          source, "lit.substitutions", "an object of strings, such as {\"%myopt\": \"opt -S\"}");
    }
    return all;
  }

  private static List<String> texts(JsonNode json, String key, String source) {
    var list = json.path(key);
    if (json.has(key)
        && !(list.isArray()
            && list.valueStream().allMatch(each -> each.isTextual() && isName(each.asText())))) {
      throw wrong(source, "lit." + key, "a list of names");
    }
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static boolean isName(String text) {
    return !text.isBlank() && text.chars().noneMatch(Character::isISOControl);
  }

  private static SettingsException wrong(String source, String key, String wanted) {
    return new SettingsException(source + ": \"" + key + "\" must be " + wanted + ".");
  }
}
