package dev.irlens.passes.trace;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A line between stars in a log of {@code -print-changed} or {@code -print-after}, and the text
 * under it.
 *
 * @param unit what the pass ran on, as LLVM words it; empty where it does not say
 */
record LogEntry(Kind kind, String pass, String unit, String text) {
  private static final String STARS = "*** IR ";
  private static final Pattern HEADING =
      Pattern.compile(
          "(?:Dump (Before|After) |Pass |Deleted After )(.*?)"
              + "(?: on (.*?))?( omitted because no change| filtered out| ignored| invalidated)?");

  /** The names of machine passes are sentences, and their flags follow in brackets. */
  private static final Pattern WITH_FLAG = Pattern.compile("(.*) \\(([\\w-]+)\\)");

  /** What the line says. */
  enum Kind {
    START,
    BEFORE,
    CHANGED,
    UNCHANGED,
    /** The pass ran on another function. */
    ELSEWHERE,
    /** The pass deleted the loop or the calls that it ran on, and so printed nothing. */
    INVALIDATED,
    /** It only runs other passes. */
    MANAGER
  }

  static List<LogEntry> read(String log) {
    var entries = new ArrayList<LogEntry>();
    for (int at = next(log, 0); at >= 0; ) {
      int close = log.indexOf(" ***", at + STARS.length());
      if (close < 0) {
        break;
      }
      int following = next(log, close);
      int end = following < 0 ? log.length() : log.lastIndexOf('\n', following) + 1;
      int start = Math.min(end, log.indexOf('\n', close) + 1);
      entries.add(
          of(
              log.substring(at + STARS.length(), close),
              log.substring(start, Math.max(start, end))));
      at = following;
    }
    return entries;
  }

  /** For a pass of {@code llc}, its name without that of its flag. */
  String title() {
    var parts = WITH_FLAG.matcher(pass);
    return parts.matches() ? parts.group(1) : pass;
  }

  /** Empty for a pass that no flag can name. */
  String argument() {
    var parts = WITH_FLAG.matcher(pass);
    return parts.matches() ? parts.group(2) : "";
  }

  /** Only a line that starts with the stars counts, as a string of the module may hold them. */
  private static int next(String log, int from) {
    for (int at = log.indexOf(STARS, from); at >= 0; at = log.indexOf(STARS, at + 1)) {
      int column = at - (log.lastIndexOf('\n', at) + 1);
      if (column == 0 || (column == 2 && "#;".indexOf(log.charAt(at - 2)) >= 0)) {
        return at;
      }
    }
    return -1;
  }

  private static LogEntry of(String heading, String text) {
    var parts = HEADING.matcher(heading);
    if (!parts.matches()) {
      return new LogEntry(
          heading.equals("Dump At Start") ? Kind.START : Kind.MANAGER, "", "", text);
    }
    var pass = parts.group(2);
    var kind =
        switch (requireNonNullElse(parts.group(4), "").strip()) {
          case "" -> "Before".equals(parts.group(1)) ? Kind.BEFORE : Kind.CHANGED;
          case "filtered out" -> Kind.ELSEWHERE;
          case "ignored" -> Kind.MANAGER;
          case "invalidated" -> isManager(pass) ? Kind.MANAGER : Kind.INVALIDATED;
          default -> Kind.UNCHANGED;
        };
    return new LogEntry(kind, pass, requireNonNullElse(parts.group(3), ""), text);
  }

  private static boolean isManager(String pass) {
    return Stream.of("PassManager", "PassAdaptor", "RepeatedPass").anyMatch(pass::contains);
  }
}
