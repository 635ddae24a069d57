package dev.irlens.codegen.nvptx;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Printed;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what {@code ptxas} objects to. */
final class PtxasLog {
  private static final int MOST = 50;

  /** Its exit status for bad input, which from an LLVM tool would mean a signal. */
  private static final int REFUSED = 255;

  private static final Pattern MESSAGE =
      Pattern.compile("ptxas (?:.*, line (\\d{1,9}); )?(error|fatal|warning) *: *(.*)");
  private static final Pattern REPORT =
      Pattern.compile("ptxas info .*|\\s+\\d+ bytes stack frame.*|\\s*");

  /** This {@code ptxas} is older or newer than the PTX, which is no fault of the module. */
  private static final Pattern OTHER_RELEASE =
      Pattern.compile(
          "Value '.*' is not defined for option 'gpu-name'|Unsupported \\.version.*|32-Bit compilation is no longer supported.*");

  private static final Pattern TOO_NEW =
      Pattern.compile("Unsupported \\.version .*; current version is '(\\d+\\.\\d+)'");

  private static final String UNRESOLVED = "Unresolved extern function";
  private static final Pattern NAMED_UNRESOLVED = Pattern.compile(UNRESOLVED + " '([^']+)'");
  private static final Pattern SAID_OTHERWISE =
      Pattern.compile("Ptx assembly aborted|" + UNRESOLVED);
  private static final Pattern EXTERN =
      Pattern.compile("(?m)^\\.extern \\.func +(?:\\([^)]*\\) +)?([\\w$]+)");
  private static final Set<String> FROM_THE_DRIVER =
      Set.of("vprintf", "malloc", "free", "__assertfail");

  private PtxasLog() {}

  static boolean lacksAFunction(Outcome outcome) {
    return (outcome.errors() + outcome.text()).contains(UNRESOLVED);
  }

  static Optional<String> latestVersionIfTooNew(Outcome outcome) {
    return TOO_NEW
        .matcher(outcome.errors() + outcome.text())
        .results()
        .map(found -> found.group(1))
        .findFirst();
  }

  static List<Backend.Objection> objections(Outcome outcome, String target) {
    var found = new ArrayList<Backend.Objection>();
    if (outcome.ending() != Outcome.Ending.EXITED
        || (outcome.crashed() && outcome.status() != REFUSED)) {
      var failure =
          Failure.read("ptxas", outcome).diagnostic(Code.CODEGEN_ERROR, new Span(0, 0), null);
      return List.of(
          new Backend.Objection(failure.code(), failure.severity(), 0, failure.message()));
    }
    var unread = new ArrayList<String>();
    for (var line : (outcome.errors() + outcome.text()).lines().toList()) {
      var message = MESSAGE.matcher(line);
      if (!message.matches()) {
        unread.add(REPORT.matcher(line).matches() ? "" : line);
      } else if (OTHER_RELEASE.matcher(message.group(3)).matches()) {
        return List.of(
            Backend.Objection.note(
                "This release of ptxas cannot assemble the PTX for "
                    + target
                    + ", so only local memory is reported: "
                    + message.group(3)));
      } else if (!SAID_OTHERWISE.matcher(message.group(3)).lookingAt() && found.size() < MOST) {
        found.add(objection(message, target));
      }
    }
    var rest = Printed.read(String.join("\n", unread)).rest();
    if (!outcome.succeeded()
        && !lacksAFunction(outcome)
        && found.stream().noneMatch(each -> each.severity() == Severity.ERROR)) {
      found.add(
          new Backend.Objection(
              Code.CODEGEN_ERROR,
              Severity.ERROR,
              0,
              "ptxas stopped with exit status " + outcome.status() + ". " + rest));
    } else if (!rest.isEmpty()) {
      found.add(Backend.Objection.note("ptxas printed: " + rest));
    }
    return found;
  }

  /**
   * The first call of each function that the module only declares. {@code ptxas} names just one.
   */
  static List<Backend.Objection> unresolved(String ptx, String log, String target) {
    var found = new ArrayList<Backend.Objection>();
    var lines = ptx.lines().toList();
    // For OpenCL a declaration is not marked as external.
    var symbols =
        Stream.concat(EXTERN.matcher(ptx).results(), NAMED_UNRESOLVED.matcher(log).results())
            .map(match -> match.group(1))
            .distinct()
            .toList();
    for (var symbol : symbols) {
      if (!FROM_THE_DRIVER.contains(symbol) && found.size() < MOST) {
        found.add(
            new Backend.Objection(
                Code.CODEGEN_WARNING,
                Severity.WARNING,
                firstCall(symbol, lines),
                "On %s nothing defines @%s, so this PTX cannot be loaded as it is. Link in a definition, from libdevice or your own code."
                    .formatted(target, symbol)));
      }
    }
    return found;
  }

  /** Before LLVM 21 the name is on the line after {@code call}. */
  private static int firstCall(String symbol, List<String> lines) {
    var use = Pattern.compile("\\t(?:.*[ )])?" + Pattern.quote(symbol) + "[,;].*");
    for (int i = 0; i < lines.size(); i++) {
      if (use.matcher(lines.get(i)).matches()) {
        return i + 1;
      }
    }
    return 0;
  }

  private static Backend.Objection objection(Matcher message, String target) {
    int line = message.group(1) == null ? 0 : Integer.parseInt(message.group(1));
    var text = message.group(3);
    return message.group(2).equals("warning")
        ? new Backend.Objection(
            Code.CODEGEN_WARNING, Severity.WARNING, line, "On " + target + ", ptxas warns: " + text)
        : new Backend.Objection(
            Code.CODEGEN_ERROR,
            Severity.ERROR,
            line,
            "On " + target + ", ptxas rejects this: " + text);
  }
}
