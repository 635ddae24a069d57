package dev.irlens.passes.log;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The blocks of a printed function or loop, by their labels. */
final class Blocks {
  private static final Pattern LABEL = Pattern.compile("([-\\w$.]++|\"[^\"]*+\"):(?: +;.*)?");
  private static final Pattern MODULE_NUMBER = Pattern.compile("(?<=[!#])\\d++");

  private Blocks() {}

  static @Nullable String labelOf(String line) {
    var label = LABEL.matcher(line);
    return label.matches() ? label.group(1) : null;
  }

  /** A first block without a label has the empty one. */
  static Map<String, String> of(String text) {
    var blocks = new LinkedHashMap<String, StringBuilder>();
    var label = "";
    for (var line : text.lines().toList()) {
      var own = labelOf(line);
      label = own == null ? label : own;
      if (own != null || line.startsWith("  ")) {
        blocks
            .computeIfAbsent(label, none -> new StringBuilder())
            .append(own == null ? line : own + ":")
            .append('\n');
      }
    }
    return new LinkedHashMap<>(Maps.transformValues(blocks, StringBuilder::toString));
  }

  static boolean same(String one, String other) {
    return MODULE_NUMBER
        .matcher(one)
        .replaceAll("")
        .equals(MODULE_NUMBER.matcher(other).replaceAll(""));
  }
}
