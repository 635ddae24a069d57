package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Clue;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The lit directives of a file.
 *
 * @param conditions the expressions after REQUIRES, UNSUPPORTED and XFAIL, by that word
 */
public record Script(List<Line> lines, Map<String, List<String>> conditions, Suite suite) {
  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "(?m)^[ \\t]*(?:[;#]|//)[^\\r"
              + "\\n"
              + "]*?\\b(RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE|END)[:.]([^\\r"
              + "\\n"
              + "]*)");
  private static final Clue HAS_DIRECTIVE =
      new Clue("RUN:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:", "DEFINE:", "END.");
  private static final Pattern LINE_NUMBER = Pattern.compile("%\\(line( *[+-] *\\d{1,6})?\\)");

  /**
   * Macros that double each other would fill any heap. Those left over make the line a skipped one.
   */
  private static final int LONGEST_EXPANSION = 1 << 16;

  private static final Memo<List<Directive>> DIRECTIVES =
      Memo.of(section -> Optional.of(find(section)).filter(found -> !found.isEmpty()));

  /**
   * A RUN line with its continuations.
   *
   * @param span the first of its lines
   */
  public record Line(Span span, String command) {
    public boolean expectsRejection() {
      return command.matches("(.*[|&;] *)?not .*");
    }
  }

  /** Whether the test may be about a text that LLVM rejects. */
  public boolean expectsRejection() {
    return conditions.containsKey("XFAIL") || lines.stream().anyMatch(Line::expectsRejection);
  }

  /** As lit would read it in a file's folder, with a project's own substitutions made. */
  public Script in(Suite project, @Nullable Path file) {
    if (lines.isEmpty()) {
      return this;
    }
    var all = new HashMap<>(conditions);
    if (file != null) {
      all.put(LocalConfig.FILE, LocalConfig.unsupported(file));
    }
    var substituted = new ArrayList<Line>();
    for (var line : lines) {
      substituted.add(
          new Line(line.span, Substitutions.replace(line.command, project.substitutions())));
    }
    return new Script(substituted, all, project);
  }

  private record Directive(String word, String text, Span span) {
    /** With its place in the whole text, and the line numbers that it asks for. */
    Directive placed(Part part, Snapshot snapshot) {
      var place = span.shift(part.start());
      int line = snapshot.text().position(place.start()).line() + 1;
      return new Directive(
          word,
          LINE_NUMBER
              .matcher(text)
              .replaceAll(
                  found ->
                      ""
                          + (line
                              + (found.group(1) == null
                                  ? 0
                                  : Integer.parseInt(found.group(1).replace(" ", ""))))),
          place);
    }
  }

  public static Script read(Snapshot snapshot) {
    var lines = new ArrayList<Line>();
    var conditions = new HashMap<String, List<String>>();
    var macros = new LinkedHashMap<String, String>();
    for (var directive : joined(snapshot)) {
      switch (directive.word) {
        case "END" -> {
          return new Script(lines, conditions, Suite.NONE);
        }
        case "RUN" -> lines.add(new Line(directive.span, expand(directive.text, macros).strip()));
        case "DEFINE", "REDEFINE" -> {
          var sides = directive.text.split("=", 2);
          macros.put(sides[0].strip(), sides.length > 1 ? sides[1].strip() : "");
        }
        default ->
            Arrays.stream(directive.text.split(","))
                .map(String::strip)
                .filter(each -> !each.isEmpty())
                .forEach(
                    conditions.computeIfAbsent(directive.word, none -> new ArrayList<>())::add);
      }
    }
    return new Script(lines, conditions, Suite.NONE);
  }

  /** Later definitions may use earlier ones. */
  private static String expand(String command, Map<String, String> macros) {
    var names = new ArrayList<>(macros.keySet());
    Collections.reverse(names);
    var expanded = command;
    for (var name : names) {
      var value = macros.getOrDefault(name, "");
      if (name.startsWith("%{")
          && expanded.length()
                  + Pattern.compile(name, Pattern.LITERAL).matcher(expanded).results().count()
                      * value.length()
              <= LONGEST_EXPANSION) {
        expanded = expanded.replace(name, value);
      }
    }
    return expanded;
  }

  private static List<Directive> joined(Snapshot snapshot) {
    var all = new ArrayList<Directive>();
    snapshot.forEachFound(
        DIRECTIVES,
        (part, found) -> {
          for (var relative : found) {
            var each = relative.placed(part, snapshot);
            var last = all.isEmpty() ? null : all.get(all.size() - 1);
            if (last != null && last.word.equals(each.word) && last.text.endsWith("\\")) {
              var start = last.text.substring(0, last.text.length() - 1);
              var text =
                  each.word.equals("RUN")
                      ? start + each.text
                      : start.stripTrailing() + " " + each.text.stripLeading();
              all.set(all.size() - 1, new Directive(last.word, text, last.span));
            } else {
              all.add(each);
            }
          }
        });
    return all;
  }

  private static List<Directive> find(Section section) {
    var text = HAS_DIRECTIVE.isIn(section) ? section.text() : "";
    return DIRECTIVE
        .matcher(text.replace('\uFEFF', ' '))
        .results()
        .filter(found -> found.group(1).equals("END") == (text.charAt(found.end(1)) == '.'))
        .filter(found -> !found.group(1).equals("END") || found.group(2).isBlank())
        .map(
            found ->
                new Directive(
                    found.group(1),
                    found.group(2).stripTrailing(),
                    new Span(found.start(1), found.end())))
        .toList();
  }
}
