package dev.irlens.passes.checks;

import dev.irlens.passes.checks.Excerpt.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes the directives that match what was printed for a function, and nothing else. Names of
 * values are captured, and the numbers that depend on the rest of the file are left open.
 */
final class Expectations {
  private static final String STRING = "(?<kept>\"[^\"]*\")";
  private static final String OPEN_PATH = "(?<path>[^\\s\"']*irlens-\\d+-\\d+[^\\s\"':]*)";
  private static final Pattern IN_IR =
      Pattern.compile(
          "(?<=%)(?<value>[\\w.$-]+|\"[^\"]*\")|^(?<block>[\\w.$-]+|\"[^\"]*\")(?=:)|"
              + STRING
              + "|(?<=[#!])(?<number>\\d+)");
  private static final Pattern IN_MIR =
      Pattern.compile(
          "(?<=%)(?<value>\\d+)|(?<=!)(?<number>\\d+)|(?<address>(?<=<)0x\\p{XDigit}+)");
  private static final Pattern IN_ASSEMBLY =
      Pattern.compile(
          OPEN_PATH
              + "|(?<=BB|CPI|JTI|PC|tmp|_end|_begin|_[lg]ep|_toc|_hi|_getpc|Lloh|exception|depot|callseq |Fn|\\.LC|\\.\\.C)(?<number>\\d+)");
  private static final Pattern IN_ANALYSIS =
      Pattern.compile(OPEN_PATH + "|(?<=[#!])(?<number>\\d+)|(?<address>0x\\p{XDigit}{9,12}\\b)");
  private static final Pattern IR_COMMENT = Pattern.compile("^((?:[^\";]++|\"[^\"]*+\")*+);.*");
  private static final Pattern NAMED_TYPE = Pattern.compile("(?m)^%(\"[^\"]*\"|\\S+) = type ");
  private static final Pattern LINE_WITH_FREE_START =
      Pattern.compile("\\s+(call |[a-zA-Z][a-zA-Z\\d.]*(\\s|;|$))");

  /** The flags of FileCheck that change what a pattern matches. */
  record Matching(boolean fullLines, boolean strictBlanks) {
    static Matching of(List<String> arguments) {
      return new Matching(
          arguments.stream().anyMatch(each -> each.matches("--?match-full-lines")),
          arguments.stream().anyMatch(each -> each.matches("--?strict-whitespace")));
    }
  }

  private final Excerpt excerpt;
  private final Matching matching;

  /** The names after a percent sign that stay as they are. */
  private final Predicate<String> isKept;

  private final Map<String, String> variables = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final List<Expectation> written = new ArrayList<>();

  private Expectations(Excerpt excerpt, Matching matching, Predicate<String> isKept) {
    this.excerpt = excerpt;
    this.matching = matching;
    this.isKept = isKept;
  }

  static Set<String> typesIn(String output) {
    return NAMED_TYPE
        .matcher(output)
        .results()
        .map(each -> each.group(1))
        .collect(Collectors.toSet());
  }

  static List<Expectation> of(Excerpt excerpt, Matching matching, Set<String> types) {
    return new Expectations(excerpt, matching, types::contains).write();
  }

  /** Without variables, so that any line can be left out. */
  static List<Expectation> literal(Excerpt excerpt, Matching matching) {
    return new Expectations(excerpt, matching, name -> true).write();
  }

  private List<Expectation> write() {
    if (!excerpt.lead().isEmpty()) {
      add("", line(excerpt.lead(), true));
    }
    writeLabel();
    // Between the name and the body of machine IR lies a record that is about nothing in the code.
    boolean follows = excerpt.dialect() != Dialect.MIR;
    for (var printed : excerpt.body()) {
      var code = matching.fullLines ? printed : withoutComment(printed);
      if (printed.isEmpty()) {
        written.add(new Expectation("EMPTY", ""));
      } else if (printed.isBlank()) {
        add("NEXT", "{{^[[:blank:]]+$}}");
      } else {
        add(follows ? "NEXT" : "", line(code, code.equals(printed)));
      }
      follows = true;
    }
    return written;
  }

  /** A label can hold no variable, so the parameters follow in a directive of their own. */
  private void writeLabel() {
    var label = excerpt.label();
    var name = new PatternText();
    var define = Excerpts.DEFINE.matcher(label);
    if (define.lookingAt()) {
      int parameters = define.end();
      name.literal(label.substring(0, parameters));
      add("LABEL", name + (matching.fullLines ? "{{.*}}" : ""));
      if (!matching.fullLines) {
        // Or more parameters could stand before these.
        add("SAME", "{{^}}" + line(label.substring(parameters), true));
      }
    } else if (excerpt.dialect() == Dialect.ASSEMBLY && !matching.fullLines) {
      // Or the label of f would be found in that of g_f.
      name.regex("^");
      name.literal(label.replaceFirst(":\\s.*", ":").replace('\t', ' '));
      add("LABEL", name.toString());
    } else {
      add("LABEL", line(label, true));
    }
  }

  private String withoutComment(String line) {
    var comment = IR_COMMENT.matcher(line);
    return excerpt.dialect() == Dialect.IR && comment.matches() && !comment.group(1).isBlank()
        ? comment.group(1)
        : line;
  }

  private void add(String kind, String pattern) {
    boolean blanksCount = matching.fullLines && matching.strictBlanks;
    int gap = Math.max(1, "-LABEL ".length() - (kind.isEmpty() ? 0 : kind.length() + 1));
    written.add(new Expectation(kind, (blanksCount ? "" : " ".repeat(gap)) + pattern));
  }

  /** FileCheck looks for a part of a line, so it would find {@code add 1} in {@code fadd 12}. */
  private String line(String printed, boolean toTheEnd) {
    var pattern = new PatternText();
    var text = matching.strictBlanks ? printed : printed.replaceAll("[ \t]+", " ");
    if (matching.fullLines) {
      fill(pattern, matching.strictBlanks ? text : text.strip(), printed);
      return pattern.toString();
    }
    boolean anchored = hasFreeStart(printed);
    if (anchored) {
      pattern.regex(matching.strictBlanks ? "^[[:blank:]]+" : "^ ");
    }
    fill(pattern, text.strip(), printed);
    if (toTheEnd && !text.strip().matches(".*[{;]|}")) {
      pattern.regex(text.equals(text.stripTrailing()) ? "$" : "[[:blank:]]$");
    }
    return (text.startsWith(" ") && !anchored ? "  " : "") + pattern;
  }

  private boolean hasFreeStart(String printed) {
    var start = LINE_WITH_FREE_START.matcher(printed);
    return switch (excerpt.dialect()) {
      case IR -> printed.startsWith("  call ");
      case ASSEMBLY -> start.lookingAt();
      case MIR, PTX, ANALYSIS -> false;
    };
  }

  private void fill(PatternText pattern, String text, String printed) {
    var varying =
        switch (excerpt.dialect()) {
          case IR -> IN_IR;
          case MIR -> IN_MIR;
          case ASSEMBLY, PTX -> IN_ASSEMBLY;
          case ANALYSIS -> IN_ANALYSIS;
        };
    int at = 0;
    for (var part = varying.matcher(text); part.find(); at = part.end()) {
      pattern.literal(text.substring(at, part.start()));
      if (is(part, "value") || (is(part, "block") && !printed.startsWith(" "))) {
        capture(pattern, part.group());
      } else if (is(part, "number")) {
        pattern.regex("[0-9]+");
      } else if (is(part, "address") || is(part, "path")) {
        pattern.regex("[^ ]+");
      } else {
        pattern.literal(part.group());
      }
    }
    pattern.literal(text.substring(at));
  }

  private static boolean is(Matcher part, String group) {
    return part.pattern().pattern().contains("(?<" + group + ">") && part.group(group) != null;
  }

  private void capture(PatternText pattern, String name) {
    var anyName =
        excerpt.dialect() == Dialect.MIR
            ? "[0-9]+"
            : name.startsWith("\"") ? "\"[^\"]+\"" : "[^ ,]+";
    if (isKept.test(name)) {
      pattern.literal(name);
    } else if (variables.containsKey(name)) {
      pattern.use(variables.get(name), anyName);
    } else {
      var stem =
          name.replace("\"", "")
              .replaceAll("\\W", "_")
              .toUpperCase(Locale.ROOT)
              .replaceFirst("^(?=\\d)", "V");
      var variable = stem;
      for (int n = 2; !taken.add(variable); n++) {
        variable = stem + "_" + n;
      }
      variables.put(name, variable);
      pattern.define(variable, anyName);
    }
  }
}
