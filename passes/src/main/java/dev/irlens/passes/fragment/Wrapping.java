package dev.irlens.passes.fragment;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes off what mail, Markdown, diffs and web pages put round IR. */
final class Wrapping {
  static final CharMatcher ODD_SPACE =
      CharMatcher.anyOf("\u00A0\u202F\u3000").or(CharMatcher.inRange('\u2000', '\u200A'));
  static final CharMatcher INVISIBLE = CharMatcher.anyOf("\u200B\u200C\u200D\u2060\uFEFF");

  /** The marks of mail and Markdown, and of lit for a tool's output. */
  private static final Pattern QUOTE = Pattern.compile("\\h*+(?:>\\h?|# \\|\\h?)");

  private static final int DEEPEST_QUOTE = 20;
  private static final Pattern FENCE = Pattern.compile("\\h*+(?:```|~~~)[^`]*+");
  private static final Pattern HUNK = Pattern.compile("@@ -\\d.*|diff .*|(?:\\+\\+\\+|---) \\S.*");
  private static final Pattern ELISION =
      Pattern.compile("\\h*+[\\[(<]?(?:\\.{3,}+|\u2026|snip)[\\])>]?\\h*+");
  private static final Pattern CONTINUATION =
      Pattern.compile("\\h*+(?:[\\]}]|to label|unwind |cleanup\\b|catch |filter |i\\d+ ).*");

  private final Assumptions assumptions;
  private @Nullable String kind;

  private Wrapping(Assumptions assumptions) {
    this.assumptions = assumptions;
  }

  /** The excerpts of IR in a text: one for each fenced block or hunk. */
  static List<String> takeOff(String text, Assumptions assumptions) {
    return new Wrapping(assumptions).excerpts(text);
  }

  /** What is round the IR of a text, if it has some and anything is. */
  static Optional<String> kindOf(String text) {
    var wrapping = new Wrapping(new Assumptions());
    return wrapping.excerpts(text).isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(wrapping.kind);
  }

  private List<String> excerpts(String text) {
    var lines = text.lines().map(this::unquoted).toList();
    return fenced(lines).stream()
        .flatMap(block -> hunks(block).stream())
        .map(hunk -> hunk.stream().map(this::plain).toList())
        .filter(hunk -> hunk.stream().anyMatch(Lines::isSurelyIr))
        .map(this::withoutProse)
        .toList();
  }

  private String unquoted(String line) {
    var quote = QUOTE.matcher(line);
    int start = 0;
    for (int depth = 0;
        depth < DEEPEST_QUOTE && quote.region(start, line.length()).lookingAt();
        depth++) {
      start = quote.end();
    }
    if (start > 0 && isIrOrChange(line.substring(start))) {
      kind = "a quotation";
      assumptions.add("Took off the quotation marks at the start of lines");
    }
    return line.substring(start);
  }

  private List<List<String>> fenced(List<String> lines) {
    var blocks = new ArrayList<List<String>>();
    int opening = -1;
    for (int i = 0; i < lines.size(); i++) {
      if (FENCE.matcher(lines.get(i)).matches()) {
        if (opening >= 0) {
          blocks.add(lines.subList(opening + 1, i));
        }
        opening = opening < 0 ? i : -1;
      }
    }
    if (opening >= 0) {
      // A lone fence may have been cut from either of its sides.
      if (blocks.isEmpty()) {
        blocks.add(lines.subList(0, opening));
      }
      blocks.add(lines.subList(opening + 1, lines.size()));
    }
    if (blocks.stream().flatMap(List::stream).noneMatch(Wrapping::isIrOrChange)) {
      return List.of(lines);
    }
    kind = "Markdown";
    assumptions.add("Took the IR out of its Markdown fences, and left out the text round them");
    return blocks;
  }

  private List<List<String>> hunks(List<String> lines) {
    if (lines.stream().noneMatch(line -> isChange(line) && isIrOrChange(line))) {
      return List.of(lines);
    }
    kind = "a diff";
    boolean onlyRemoves =
        lines.stream().noneMatch(line -> !line.startsWith("-") && isIrOrChange(line));
    assumptions.add(
        onlyRemoves ? "Took the lines that the diff removes" : "Took the new side of the diff");
    var hunks = new ArrayList<List<String>>();
    var hunk = new ArrayList<String>();
    hunks.add(hunk);
    for (var line : lines) {
      if (HUNK.matcher(line).matches()) {
        hunk = new ArrayList<>();
        hunks.add(hunk);
      } else if (!line.startsWith("\\ ") && (onlyRemoves || !line.startsWith("-"))) {
        hunk.add(isChange(line) || line.startsWith(" ") ? line.substring(1) : line);
      }
    }
    return hunks;
  }

  private static boolean isChange(String line) {
    return line.startsWith("+") || line.startsWith("-");
  }

  private static boolean isIrOrChange(String line) {
    return Lines.isSurelyIr(ODD_SPACE.replaceFrom(isChange(line) ? line.substring(1) : line, ' '));
  }

  /** Strings and comments keep their characters. */
  private String plain(String line) {
    if (ELISION.matcher(line).matches()) {
      assumptions.add("Took lines of dots for code that was left out");
      return Lines.GAP;
    } else if (CharMatcher.ascii().matchesAllOf(line)) {
      return line;
    }
    var plain = new StringBuilder();
    boolean inString = false;
    boolean inComment = false;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      inString ^= c == '"' && !inComment;
      inComment |= c == ';' && !inString;
      if (inString || inComment || !ODD_SPACE.or(INVISIBLE).matches(c)) {
        plain.append(c);
      } else {
        plain.append(ODD_SPACE.matches(c) ? " " : "");
        assumptions.add("Replaced non-breaking spaces and invisible characters");
      }
    }
    return plain.toString();
  }

  /**
   * Leaves out the lines before the first of IR, those after a function, and each paragraph that
   * has no IR. A line among instructions stays, as it may be a mistyped one.
   */
  private String withoutProse(List<String> lines) {
    var kept = new StringBuilder();
    boolean amongIr = false;
    boolean started = false;
    for (int i = 0; i < lines.size(); i++) {
      var line = lines.get(i);
      boolean fits =
          Lines.isSurelyIr(line)
              || (Lines.isIr(line) && startsBlock(lines, i))
              || line.stripTrailing().endsWith("{")
              || (started && CONTINUATION.matcher(line).matches());
      if (!Lines.hasTokens(line)) {
        amongIr &= !line.isBlank();
        kept.append(line).append('\n');
      } else if (fits || amongIr || (started && Character.isWhitespace(line.charAt(0)))) {
        started = true;
        amongIr = !line.startsWith("}");
        kept.append(line).append('\n');
      } else {
        assumptions.add(
            "Left out lines that are not IR, or whose start is missing", "'" + line.strip() + "'");
      }
    }
    return kept.toString();
  }

  /** "Example:" above a function is no label. */
  private static boolean startsBlock(List<String> lines, int label) {
    for (var line : lines.subList(label + 1, lines.size())) {
      if (Lines.hasTokens(line)) {
        return Lines.isOfBody(line);
      }
    }
    return false;
  }
}
