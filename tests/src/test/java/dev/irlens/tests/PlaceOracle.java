package dev.irlens.tests;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Asks plain {@code llvm-as} whether a complaint is about a line. It is, if LLVM prints that very
 * instruction or global below it, or if it goes away with what the line says.
 */
final class PlaceOracle {
  private static final String NAME = "(?:\"[^\"]*\"|[-\\w.$]+)";
  private static final Pattern PARSE_ERROR = Pattern.compile("<stdin>:(\\d+):\\d+: error:");
  private static final Pattern GLOBAL =
      Pattern.compile("\\s*(?:(?:define|declare)\\b[^@]*)?([@$]" + NAME + ") *[=(].*");
  private static final Pattern NODE = Pattern.compile("\\s*(![-\\w.$\\\\]+) *=.*");
  private static final Pattern RESULT = Pattern.compile("\\s*(%" + NAME + ") *=.*");
  private static final Pattern GOES_ON =
      Pattern.compile("\\s*(?:to label|cleanup$|catch |filter ).*");

  private final Path as;
  private final List<String> lines = new ArrayList<>();
  private final String printed;
  private final Map<String, String> answers = new HashMap<>();

  PlaceOracle(Path as, String text) {
    this.as = as;
    text.lines()
        .forEach(
            line ->
                lines.add(
                    line.replaceFirst("^((?:[^\";]++|\"[^\"]*+\")*+);.*", "$1").stripTrailing()));
    printed = ask(lines);
  }

  /** LLVM's words in an error, or nothing where they are irlens's own. */
  static String headline(JsonNode error) {
    return error.path("code").asText().equals("verifier")
        ? error.path("message").asText().replaceFirst("(?s)( \\(LLVM d|\\n).*", "")
        : "";
  }

  /** 0 where the file parses. */
  int parseErrorLine() {
    var error = PARSE_ERROR.matcher(printed);
    return error.find() ? Integer.parseInt(error.group(1)) : 0;
  }

  /** The first line of the next statement, round the end of the file. */
  int nextCodeLine(int line) {
    int at = (endOf(Math.min(line, lines.size()) - 1) + 1) % lines.size();
    while (lines.get(at).isBlank()) {
      at = (at + 1) % lines.size();
    }
    return at + 1;
  }

  boolean confirms(int line, String headline) {
    int first = startOf(line - 1);
    int last = endOf(first);
    var code = lines.get(first);
    var global = GLOBAL.matcher(code);
    var node = NODE.matcher(code);
    if (global.matches()) {
      return names(global.group(1), headline)
          || goesAway(without(first, last, global.group(1)), headline);
    } else if (node.matches()) {
      return goesAway(replaced(first, last, node.group(1) + " = !{}"), headline)
          || printsNode(code, headline);
    } else if (code.isBlank() || code.matches("\\s*}")) {
      return false;
    } else if (code.matches("\\s*" + NAME + ":")) {
      return below(printed, headline).contains("label %" + code.strip().replaceFirst(":$", ""));
    }
    var tagged = new ArrayList<>(lines);
    tagged.set(last, lines.get(last).replaceFirst("\\s*}?$", ", !blamed !{}$0"));
    if (below(ask(tagged), headline).stream().anyMatch(each -> each.contains("!blamed"))) {
      return true;
    }
    var result = RESULT.matcher(code);
    return goesAway(without(first, last, result.matches() ? result.group(1) : ""), headline);
  }

  private boolean names(String global, String headline) {
    var own =
        Pattern.compile(
            "(?:.*[^\\w.$-])?[@$']?" + Pattern.quote(global.substring(1)) + "(?:'.*| = .*|\\(.*|)");
    return own.matcher(headline).matches()
        || below(printed, headline).stream()
            .anyMatch(
                line ->
                    !line.startsWith(" ") && line.contains(global) && own.matcher(line).matches());
  }

  /** LLVM numbers the nodes anew, so only one that looks like no other can be recognised. */
  private boolean printsNode(String code, String headline) {
    var wanted = shape(code);
    return lines.stream()
                .filter(line -> NODE.matcher(line).matches() && shape(line).equals(wanted))
                .count()
            == 1
        && below(printed, headline).stream().anyMatch(line -> shape(line).equals(wanted));
  }

  private static String shape(String node) {
    return node.replaceAll("!\\d+|<0x\\p{XDigit}+>", "!").replaceAll("\\s", "");
  }

  private boolean goesAway(List<String> changed, String headline) {
    var answer = ask(changed);
    return !PARSE_ERROR.matcher(answer).find()
        && count(answer, headline) < count(printed, headline);
  }

  private static long count(String answer, String headline) {
    return answer.lines().filter(line -> isHeadline(line, headline)).count();
  }

  /** What is printed below each complaint with that headline, up to the next sentence. */
  private static List<String> below(String answer, String headline) {
    var context = new ArrayList<String>();
    boolean inside = false;
    for (var line : answer.lines().toList()) {
      if (isHeadline(line, headline)) {
        inside = true;
      } else if (isHeadline(line, "")) {
        inside = false;
      } else if (inside) {
        context.add(line);
      }
    }
    return context;
  }

  private static boolean isHeadline(String line, String headline) {
    return headline.isEmpty()
        ? line.matches("[^ ].*[a-z]{2}'? [a-z]{2}.*")
            && !line.matches("(?:ptr|label|i\\d+|declare|define|[!@%$]\\S* =) .*")
        : line.strip().equals(headline);
  }

  /** The text without a statement, and with {@code poison} for the value that it defines. */
  private List<String> without(int first, int last, String value) {
    var changed = replaced(first, last, "");
    if (value.isEmpty()) {
      return changed;
    }
    int from = 0;
    int to = lines.size() - 1;
    if (value.startsWith("%")) {
      from = first;
      to = first;
      while (from > 0 && !lines.get(from).matches("\\s*define\\b.*")) {
        from--;
      }
      while (to + 1 < lines.size() && !lines.get(to).matches("\\s*}")) {
        to++;
      }
    }
    for (int i = from; i <= to; i++) {
      changed.set(i, changed.get(i).replaceAll(Pattern.quote(value) + "(?![-\\w.$])", "poison"));
    }
    return changed;
  }

  private List<String> replaced(int first, int last, String text) {
    var changed = new ArrayList<>(lines);
    for (int i = first; i <= last; i++) {
      changed.set(i, i == first ? text : "");
    }
    return changed;
  }

  private int startOf(int index) {
    for (int at = Math.max(0, index - 20); at < index; at++) {
      if (!lines.get(at).matches("\\s*define\\b.*") && endOf(at) >= index) {
        return at;
      }
    }
    return index;
  }

  /** A function ends with its body. */
  private int endOf(int first) {
    int depth = 0;
    for (int at = first; at + 1 < lines.size(); at++) {
      for (char c : lines.get(at).replaceAll("\"[^\"]*\"", "").toCharArray()) {
        depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
      }
      boolean open = depth > 0 || lines.get(at).matches(".*[,=]");
      if (!open && !GOES_ON.matcher(lines.get(at + 1)).matches()) {
        return at;
      }
    }
    return lines.size() - 1;
  }

  private String ask(List<String> text) {
    return answers.computeIfAbsent(
        String.join("\n", text),
        input ->
            Run.of(
                    new ProcessBuilder(Run.words(as, "-disable-output", "-disable-symbolication")),
                    input)
                .err()
                .replaceFirst("(?s)PLEASE submit.*", "")
                .replaceAll("(?m)^.*does not verify as correct!$", ""));
  }
}
