package dev.irlens.server.settings;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads {@code ; irlens: target=gfx90a passes=default<O3>} from the first lines of a file. */
public final class SettingsComment {
  private static final int FIRST_LINES = 20;
  private static final Pattern COMMENT = Pattern.compile("\\uFEFF?\\s*;+\\s*irlens:(.*)");

  private SettingsComment() {}

  public static Settings read(Snapshot snapshot) {
    return words(snapshot).keySet().stream().reduce(Settings.NONE, Settings::over);
  }

  /** The line of the first word whose setting is wanted. */
  static Optional<Span> place(Snapshot snapshot, Predicate<Settings> wanted) {
    return words(snapshot).entrySet().stream()
        .filter(word -> wanted.test(word.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private static Map<Settings, Span> words(Snapshot snapshot) {
    var settings = new LinkedHashMap<Settings, Span>();
    var text = snapshot.text();
    for (int line = 0; line < Math.min(FIRST_LINES, text.lineCount()); line++) {
      var comment = COMMENT.matcher(text.slice(text.line(line)));
      if (comment.matches()) {
        for (var word : comment.group(1).replaceAll("\\s*([,=])\\s*", "$1").strip().split("\\s+")) {
          settings.putIfAbsent(setting(word, line), text.line(line));
        }
      }
    }
    return settings;
  }

  private static Settings setting(String word, int line) {
    if (word.matches("target=.+")) {
      return Settings.of(List.of(word.substring("target=".length()).split(",")), null);
    } else if (word.matches("passes=.+")) {
      return Settings.of(null, word.substring("passes=".length()).replaceAll("^['\"]|['\"]$", ""));
    }
    throw new SettingsException(
        "The irlens comment on line "
            + (line + 1)
            + " has '"
            + word
            + "', but can set only target=... and passes=...");
  }
}
