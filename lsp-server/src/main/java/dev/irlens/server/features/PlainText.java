package dev.irlens.server.features;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@link Markdown} has built, for an editor that shows only plain text. */
public final class PlainText {
  private static final Pattern FENCE = Pattern.compile("(`{3,}+)\\w*");
  private static final Pattern TABLE_RULE = Pattern.compile("(?:\\| [-:]{3} )+\\|");

  /** An escape, a code span, a link, or the stars of emphasis. */
  private static final Pattern MARKUP =
      Pattern.compile(
          "\\\\(\\p{Punct})|(`++) ?(.*?) ?\\2(?!`)|\\[((?:\\\\.|[^]\\\\])*+)]\\(([^)]*+)\\)|\\*+");

  private PlainText() {}

  public static String of(String markdown) {
    var lines = new ArrayList<String>();
    String openFence = null;
    for (var line : markdown.lines().toList()) {
      var fence = FENCE.matcher(line);
      if (line.equals(openFence)) {
        openFence = null;
      } else if (openFence != null) {
        lines.add(line);
      } else if (fence.matches()) {
        openFence = fence.group(1);
      } else if (!TABLE_RULE.matcher(line).matches()) {
        lines.add(inline(line));
      }
    }
    return String.join("\n", lines);
  }

  private static String inline(String line) {
    return MARKUP.matcher(line).replaceAll(markup -> Matcher.quoteReplacement(meaning(markup)));
  }

  private static String meaning(MatchResult markup) {
    if (markup.group(4) != null) {
      var label = inline(markup.group(4));
      return markup.group(5).startsWith("http") ? label + ": " + markup.group(5) : label;
    }
    return requireNonNullElse(markup.group(1), requireNonNullElse(markup.group(3), ""));
  }
}
