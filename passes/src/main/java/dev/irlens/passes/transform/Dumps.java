package dev.irlens.passes.transform;

import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the dumps that LLVM's printing flags write between passes. */
public final class Dumps {
  private static final Pattern HEADING =
      Pattern.compile("(?m)^(?:[;#] )?\\*\\*\\* (?:IR Dump|Dump of) (.*?) ?\\*\\*\\*:?[^\\n]*\\n");
  private static final Pattern END_OF_IR =
      Pattern.compile(
          "(?m)^(?:PLEASE submit|Stack dump|LLVM ERROR|# After |\\S+: .*Assertion|\\S*\\berror: )");

  /** One dump, with the words between the stars of its heading. */
  public record Dump(String heading, String text) {
    /** The pass that it comes after. */
    public String pass() {
      return heading
          .replaceFirst("^After ", "")
          .replaceFirst(" on (?:loop |\\[module]|\\(|\\S+$).*", "");
    }
  }

  private Dumps() {}

  public static List<Dump> read(String log) {
    var headings = HEADING.matcher(log).results().toList();
    return IntStream.range(0, headings.size())
        .mapToObj(
            i -> {
              var text =
                  log.substring(
                      headings.get(i).end(),
                      i + 1 < headings.size() ? headings.get(i + 1).start() : log.length());
              return new Dump(
                  headings.get(i).group(1),
                  i + 1 < headings.size() ? text : END_OF_IR.split(text, 2)[0]);
            })
        .filter(dump -> !dump.heading.endsWith("omitted because no change"))
        .toList();
  }

  /** The last dump of a log, under its heading as a comment. */
  public static Optional<String> last(String log) {
    return read(log).stream()
        .reduce((earlier, later) -> later)
        .map(dump -> "; " + dump.heading + "\n" + dump.text);
  }

  /** The type of a coroutine's frame, its ramp and its clones, from the text of a module. */
  public static String coroutine(String module, Name ramp, List<Name> clones) {
    var parts = new ArrayList<String>();
    module
        .lines()
        .filter(line -> line.startsWith("%") && line.contains(ramp.plain() + ".Frame"))
        .forEach(line -> parts.add(line + "\n"));
    function(module, ramp).ifPresent(parts::add);
    clones.forEach(clone -> function(module, clone).ifPresent(parts::add));
    return String.join("\n", parts);
  }

  /** The definition of one function in the text of a module. */
  public static Optional<String> function(String module, Name name) {
    return Pattern.compile("(?m)^define [^\\n]*" + Pattern.quote(name + "("))
        .matcher(module)
        .results()
        .findFirst()
        .map(
            header -> {
              int close = module.indexOf("\n}", header.end());
              return module.substring(header.start(), close < 0 ? module.length() : close + 2)
                  + "\n";
            });
  }
}
