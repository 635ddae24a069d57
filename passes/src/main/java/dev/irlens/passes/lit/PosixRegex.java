package dev.irlens.passes.lit;

import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A pattern of GNU's {@code grep} or {@code sed}, in the C locale. */
final class PosixRegex {
  enum Syntax {
    FIXED,
    BASIC,
    EXTENDED
  }

  private static final Pattern INTERVAL = Pattern.compile("(\\d{0,4})(,\\d{0,4})?(\\\\?)}");
  private static final Pattern CLASS = Pattern.compile("\\[:(\\w+):]");

  /** What may match nothing in more than one way, and so take long without reading any text. */
  private static final int MOST_CHOICES = 24;

  private static final String WORD_START = "(?<!\\w)(?=\\w)";
  private static final String WORD_END = "(?<=\\w)(?!\\w)";
  private static final Map<Character, String> ANCHORS =
      Map.of(
          '<',
          WORD_START,
          '>',
          WORD_END,
          'b',
          "(?:" + WORD_START + "|" + WORD_END + ")",
          'B',
          "(?!" + WORD_START + "|" + WORD_END + ")",
          '`',
          "\\A",
          '\'',
          "\\z");

  private final Pattern pattern;

  /** Java takes the first alternative that matches, and POSIX the longest. */
  private final boolean hasChoices;

  /** The pattern is in Java's syntax. */
  PosixRegex(String translated, boolean ignoresCase) {
    try {
      pattern =
          Pattern.compile(
              translated, Pattern.DOTALL | (ignoresCase ? Pattern.CASE_INSENSITIVE : 0));
    } catch (PatternSyntaxException e) {
      throw new Shell.Unsupported("irlens cannot read its pattern: " + e.getDescription());
    }
    hasChoices = Pattern.compile("\\||\\)[*+?{]").matcher(translated).find();
  }

  int groups() {
    return pattern.matcher("").groupCount();
  }

  boolean isIn(String text, Budget budget) {
    try {
      return pattern.matcher(budget.metered(text)).find();
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  /** The leftmost match from an index on, and of those the longest. */
  @Nullable MatchResult find(String text, int from, Budget budget) {
    try {
      var matcher = pattern.matcher(budget.metered(text));
      if (!matcher.find(from)) {
        return null;
      }
      var first = matcher.toMatchResult();
      matcher.useTransparentBounds(true).useAnchoringBounds(false);
      for (int end = text.length(); hasChoices && end > first.end(); end--) {
        budget.step();
        if (matcher.region(first.start(), end).matches()) {
          return matcher.toMatchResult();
        }
      }
      return first;
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  /** Into Java's syntax. */
  static String translate(String source, Syntax syntax) {
    var out = new StringBuilder();
    if (syntax == Syntax.FIXED) {
      source.chars().forEach(each -> out.append(literal((char) each)));
      return out.toString();
    }
    boolean basic = syntax == Syntax.BASIC;
    boolean atStart = true;
    boolean repeated = false;
    int choices = 0;
    int depth = 0;
    for (int i = 0; i < source.length(); i++) {
      boolean escaped = source.charAt(i) == '\\';
      if (escaped && ++i == source.length()) {
        throw unread(source);
      }
      char c = source.charAt(i);
      boolean operator = "(){|+?".indexOf(c) >= 0 ? escaped == basic : !escaped;
      boolean repeats = operator && "*+?{".indexOf(c) >= 0 && !(basic && atStart);
      if (repeats && (repeated || atStart)) {
        throw unread(source);
      }
      boolean starts = false;
      if (repeats && c == '{') {
        var interval = INTERVAL.matcher(source).region(i + 1, source.length());
        if (!interval.lookingAt() || interval.group(3).isEmpty() == basic) {
          throw unread(source);
        }
        out.append("{0").append(interval.group(1));
        out.append(interval.group(2) == null ? "" : interval.group(2)).append('}');
        i = interval.end() - 1;
      } else if (repeats || (operator && "()|.".indexOf(c) >= 0)) {
        out.append(c);
        starts = c == '(' || c == '|';
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      } else if (operator && c == '^' && (!basic || (atStart && !out.toString().endsWith("\\A")))) {
        out.append("\\A");
        starts = true;
      } else if (operator && c == '$' && (!basic || endsBranch(source, i + 1))) {
        out.append("\\z");
      } else if (operator && c == '[') {
        i = bracket(source, i + 1, out);
      } else if (escaped && ANCHORS.containsKey(c)) {
        out.append(ANCHORS.get(c));
      } else if (escaped && "wWsS123456789".indexOf(c) >= 0) {
        out.append('\\').append(c);
      } else {
        out.append(literal(c));
      }
      boolean choice = (operator && c == '|' && depth > 0) || (repeats && c != '+');
      if (choice && ++choices > MOST_CHOICES) {
        throw new Shell.Unsupported("its pattern could take too long to match");
      }
      atStart = starts;
      repeated = repeats;
    }
    return out.toString();
  }

  /** Gives the index of the bracket that closes the one before an index. */
  static int bracket(String source, int from, StringBuilder out) {
    int first = source.startsWith("^", from) ? from + 1 : from;
    out.append(first > from ? "[^" : "[");
    for (int i = first; i < source.length(); i++) {
      char c = source.charAt(i);
      var named = CLASS.matcher(source).region(i, source.length());
      if (c == ']' && i > first) {
        out.append(']');
        return i;
      } else if (named.lookingAt()) {
        out.append(named(named.group(1)));
        i = named.end() - 1;
      } else if (source.startsWith("[.", i) || source.startsWith("[=", i)) {
        break;
      } else {
        boolean range = c == '-' && i > first && !source.startsWith("]", i + 1);
        out.append(range ? "-" : literal(c));
      }
    }
    throw unread(source);
  }

  /** A class such as {@code alpha}, in Java's syntax. */
  static String named(String name) {
    if (!name.matches("alpha|digit|alnum|upper|lower|space|blank|punct|print|graph|cntrl|xdigit")) {
      throw unread("[:" + name + ":]");
    }
    int capitals = name.equals("xdigit") ? 2 : 1;
    return "\\p{"
        + name.substring(0, capitals).toUpperCase(Locale.ROOT)
        + name.substring(capitals)
        + "}";
  }

  static String literal(char c) {
    return Character.isLetter(c) ? String.valueOf(c) : "\\x{" + Integer.toHexString(c) + "}";
  }

  private static boolean endsBranch(String source, int at) {
    return at == source.length() || source.startsWith("\\)", at) || source.startsWith("\\|", at);
  }

  private static Shell.Unsupported unread(String source) {
    return new Shell.Unsupported("irlens cannot read the pattern " + source);
  }

  private static Shell.Unsupported tooDeep() {
    return new Shell.Unsupported("its pattern repeats a group too often for irlens");
  }
}
