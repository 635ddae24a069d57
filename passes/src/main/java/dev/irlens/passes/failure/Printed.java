package dev.irlens.passes.failure;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a tool printed while it went on working.
 *
 * @param warnings each once, without the tool's name and the place in its input
 * @param rest the first lines of all else, or nothing
 */
public record Printed(List<String> warnings, String rest) {
  private static final int MOST_WARNINGS = 100;
  private static final int MOST_LINES = 8;
  private static final int LONGEST_LINE = 300;
  private static final Pattern WARNING =
      Pattern.compile("(?:\\S+: )?(?i:warning): (?:\\S+:\\d+:\\d+: )?(.+)");

  /** Every tool that reads a module repeats what the verifier has said of it. */
  private static final Pattern END_OF_VERIFIER =
      Pattern.compile("warning: ignoring .*debug info.*\\R?");

  private static final Pattern OF_PARSER =
      Pattern.compile("(?m)^.*<stdin>:\\d+:\\d+: warning: .*\\R(?:.*\\R *\\^.*\\R?)?");

  public static Printed read(String log) {
    var verifier = END_OF_VERIFIER.matcher(log);
    var own = verifier.find() ? log.substring(verifier.end()) : log;
    var warnings = new LinkedHashSet<String>();
    var others = new LinkedHashSet<String>();
    for (var line : OF_PARSER.matcher(own).replaceAll("").lines().toList()) {
      var warning = WARNING.matcher(line);
      if (warning.matches()) {
        warnings.add(warning.group(1).strip());
      } else if (!line.isBlank()) {
        others.add(line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line);
      }
    }
    var rest = others.stream().limit(MOST_LINES).collect(joining("\n"));
    var more =
        others.size() > MOST_LINES ? "\n(and " + (others.size() - MOST_LINES) + " more lines)" : "";
    return new Printed(warnings.stream().limit(MOST_WARNINGS).toList(), rest + more);
  }

  /** So that nothing is lost for want of a reader. */
  public Optional<Diagnostic> unread(String tool, Span place) {
    return rest.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Diagnostic.of(Code.TOOLCHAIN, Severity.INFORMATION, place, tool + " printed: " + rest));
  }
}
