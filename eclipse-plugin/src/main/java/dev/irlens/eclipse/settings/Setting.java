package dev.irlens.eclipse.settings;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.core.runtime.preferences.InstanceScope;

/** The settings that Eclipse keeps for the server, which alone knows their defaults. */
public enum Setting {
  LLVM("llvm"),
  TARGET("target"),
  PASSES("passes");

  static final String NODE = "dev.irlens.eclipse";

  final String key;

  Setting(String key) {
    this.key = key;
  }

  /** As the server takes them. An empty one is left out. */
  public static Map<String, Object> all() {
    var all = new HashMap<String, Object>();
    for (var setting : values()) {
      if (!setting.value().isEmpty()) {
        all.put(setting.key, setting == TARGET ? targets() : setting.value());
      }
    }
    return all;
  }

  public static List<String> targets() {
    return Arrays.stream(TARGET.value().split("[,\\s]+")).filter(each -> !each.isEmpty()).toList();
  }

  private String value() {
    return InstanceScope.INSTANCE.getNode(NODE).get(key, "").strip();
  }
}
