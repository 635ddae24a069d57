package dev.irlens.server.settings;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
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

  /** No one writes so many settings, and a line of IR can be as long as the file. */
  private static final int LONGEST = 1 << 14;

  private static final Pattern COMMENT = Pattern.compile("(?i)\\uFEFF? *;+ *irlens *:(.*)");

  /** Such as the non-breaking space of a web page. */
  private static final Pattern BLANKS = Pattern.compile("[\\h\\u200B]+");

  private static final Pattern BLANKS_INSIDE_A_WORD =
      Pattern.compile("(?<=[,;=(<]) | (?=[,;=()<>])");

  private SettingsComment() {}

  public static Settings read(Snapshot snapshot) {
    return words(snapshot).keySet().stream().reduce(Settings.NONE, Settings::over);
  }

  /** The lines of a text that can hold such a comment. */
  public static String linesIn(String text) {
    return text.lines().limit(FIRST_LINES).collect(joining("\n"));
  }

  /** The line of the first word whose setting is wanted. */
  static Optional<Span> place(Snapshot snapshot, Predicate<Settings> wanted) {
    return words(snapshot).entrySet().stream()
        .filter(word -> wanted.test(word.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** What the comments say, by their line from 0. */
  public static Map<Integer, String> texts(Snapshot snapshot) {
    var texts = new LinkedHashMap<Integer, String>();
    var text = snapshot.text();
    for (int line = 0; line < Math.min(FIRST_LINES, text.lineCount()); line++) {
      var span = text.line(line);
      var start = text.slice(new Span(span.start(), Math.min(span.end(), span.start() + LONGEST)));
      var comment =
          COMMENT.matcher(start.contains(";") ? BLANKS.matcher(start).replaceAll(" ") : "");
      if (comment.matches()) {
        texts.put(line, comment.group(1).strip());
      }
    }
    return texts;
  }

  /** The edit that gives the file a setting which it does not have. */
  public static Edit adding(String setting, Snapshot snapshot) {
    var text = snapshot.text();
    var first = texts(snapshot).keySet().stream().findFirst();
    if (first.isPresent()) {
      return Edit.insert(text.line(first.get()).end(), " " + setting);
    }
    return onNewLine(setting, snapshot);
  }

  static Edit onNewLine(String setting, Snapshot snapshot) {
    var text = snapshot.text();
    boolean marked = text.length() > 0 && text.slice(new Span(0, 1)).equals("\uFEFF");
    return Edit.insert(marked ? 1 : 0, "; irlens: " + setting + text.lineEnd());
  }

  private static Map<Settings, Span> words(Snapshot snapshot) {
    var settings = new LinkedHashMap<Settings, Span>();
    texts(snapshot)
        .forEach(
            (line, text) -> {
              for (var word : BLANKS_INSIDE_A_WORD.matcher(text).replaceAll("").split(" ")) {
                settings.putIfAbsent(setting(word, line), snapshot.text().line(line));
              }
            });
    return settings;
  }

  private static Settings setting(String word, int line) {
    if (word.matches("(?i)target=.+")) {
      return Settings.of(List.of(word.substring("target=".length()).split(",")), null);
    } else if (word.matches("(?i)passes=.+")) {
      return Settings.of(null, word.substring("passes=".length()).replaceAll("^['\"]|['\"]$", ""));
    } else if (word.matches("(?i)ignore=.+")) {
      return Settings.NONE;
    }
    throw new SettingsException(
        "The irlens comment on line "
            + (line + 1)
            + " has '"
            + word
            + "', but can set only target=..., passes=... and ignore=...");
  }
}
