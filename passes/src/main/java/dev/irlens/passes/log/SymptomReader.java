package dev.irlens.passes.log;

import static java.util.Objects.requireNonNull;

import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a command's output line by line, and holds only its end. */
final class SymptomReader {
  private static final int TAIL = 100_000;
  private static final int LONGEST_LINE = 2000;
  private static final int SIGNALLED = 128;
  private static final Pattern BANNER = Pattern.compile("# After (.+?)\\.?");
  private static final Pattern MACHINE_CODE =
      Pattern.compile("# Machine code for function (.+?):(?: .*)?");
  private static final Pattern BAD_CODE =
      Pattern.compile("\\*\\*\\* Bad machine code: (.*) \\*\\*\\*");
  private static final Pattern MISMATCH =
      Pattern.compile(
          ".*:(\\d{1,9}):\\d+: error: ([\\w{}-]+: (?:expected string not found|excluded string found|is not on the line|is on the same line|is not on the same line).*)");
  private static final Pattern ARGUMENTS = Pattern.compile("\\d+\\.\\s+Program arguments: .*");
  private static final Pattern TOOL_ERROR =
      Pattern.compile(
          "(?:\\S*[/\\\\])?((?:opt|llc|lli|llvm-[a-z-]+?)(?:-\\d+)?)(?:\\.exe)?: (?:.*\\berror: |.*Assertion |unknown |Unknown ).*");
  private static final Pattern CRASH =
      Pattern.compile(
          "Stack dump:|PLEASE submit a bug|LLVM ERROR: |UNREACHABLE executed|Assertion failed: |\\S+ \\S+:\\d+: .*Assertion [`']");
  private static final Pattern SHELL_NOTICE =
      Pattern.compile(
          "(?:\\S+: line \\d+: +\\d+ )?(Segmentation fault|Aborted|Abort trap|Illegal instruction)\\b.*");
  private static final Map<String, Integer> SIGNALS =
      Map.of("Segmentation fault", 11, "Aborted", 6, "Abort trap", 6, "Illegal instruction", 4);

  private final ArrayDeque<String> tail = new ArrayDeque<>();
  private int tailLength;
  private @Nullable String tool;
  private @Nullable String arguments;
  private @Nullable String banner;
  private @Nullable String verifiedAfter;
  private @Nullable String function;
  private @Nullable String complaint;
  private @Nullable String mismatch;
  private @Nullable String detail;
  private @Nullable Integer checkLine;
  private int signal;
  private boolean exitedWithOne;
  private boolean crashes;
  private boolean dumpsStack;
  private boolean errs;
  private boolean rejectsModule;
  private boolean expectsFailure;

  void read(String whole) {
    var line = whole.substring(0, Math.min(whole.length(), LONGEST_LINE)).stripTrailing();
    if (mismatch != null) {
      // FileCheck goes on to show its input, which may be a crash that the test is about.
      detail = detail == null ? line.strip() : detail;
      return;
    }
    var found = new LogLine(line);
    if (line.contains(": error: ") && found.matches(MISMATCH) && !isFatal()) {
      // The patterns of --implicit-check-not are on no line of the test.
      checkLine = line.startsWith("command line:") ? null : Integer.valueOf(found.group(1));
      mismatch = found.group(2);
      return;
    } else if (found.matches(ARGUMENTS)) {
      arguments = whole.substring(whole.indexOf(':') + 1).strip();
    } else if (found.matches(SHELL_NOTICE)) {
      signal = requireNonNull(SIGNALS.get(found.group(1)));
    } else if (line.contains(": ") && found.matches(TOOL_ERROR)) {
      tool = tool == null ? found.group(1) : tool;
      errs = true;
      rejectsModule |= line.endsWith("input module is broken!");
    }
    readMachineVerifier(line);
    crashes |= CRASH.matcher(line).lookingAt();
    dumpsStack |= line.startsWith("Stack dump:");
    tail.add(line);
    tailLength += line.length() + 1;
    while (tailLength > TAIL) {
      tailLength -= tail.remove().length() + 1;
    }
  }

  /** The verifier prints the function first, under a banner that no other printing has. */
  private void readMachineVerifier(String line) {
    var found = new LogLine(line);
    if (!line.startsWith("# ") && !line.startsWith("*** ") && !line.startsWith("- ")) {
      return;
    } else if (complaint != null) {
      function = function == null && line.startsWith("- function:") ? valueOf(line) : function;
      detail = detail == null && line.startsWith("- instruction:") ? valueOf(line) : detail;
    } else if (found.matches(BAD_CODE)) {
      complaint = found.group(1);
    } else if (found.matches(BANNER)) {
      banner = found.group(1);
    } else if (line.startsWith("# *** ")) {
      banner = null;
    } else if (banner != null && found.matches(MACHINE_CODE)) {
      verifiedAfter = banner;
      function = found.group(1);
      banner = null;
    }
  }

  private static String valueOf(String line) {
    return line.substring(line.indexOf(':') + 1).strip();
  }

  /** Notes the one command whose output this is. */
  void ran(String command) {
    tool = tool == null ? BuilderPaths.toolOf(command) : tool;
    expectsFailure = BuilderPaths.isNegated(command);
  }

  /** A status as lit or a shell gives it. */
  void exited(String status) {
    exitedWithOne = status.equals("1");
    int number = status.matches("-?\\d{1,3}") ? Integer.parseInt(status) : 0;
    if (number < 0 || (number > SIGNALLED && number < SIGNALLED + Integer.SIZE)) {
      signal = number < 0 ? -number : number - SIGNALLED;
    }
  }

  /** Whether the output alone shows that something has failed. */
  boolean showsFailure() {
    return isFatal() || mismatch != null || errs;
  }

  private boolean isFatal() {
    return crashes || complaint != null || verifiedAfter != null;
  }

  /** Whether the line cannot belong to the failure that has been read. */
  boolean isOverAt(String line) {
    boolean starts = CRASH.matcher(line).lookingAt() || BANNER.matcher(line).matches();
    return dumpsStack && arguments != null && starts;
  }

  /** The command, if a crash report has it. */
  @Nullable String arguments() {
    return arguments;
  }

  /**
   * @param failed whether the command is known to have failed, so that any message may be its
   *     reason
   */
  Symptom symptom(boolean failed) {
    var name = arguments != null ? BuilderPaths.toolOf(arguments) : tool;
    if (mismatch != null) {
      return new Symptom(
          Symptom.Kind.FILECHECK, "FileCheck", null, null, mismatch, detail, checkLine, List.of());
    } else if (complaint != null || verifiedAfter != null) {
      var message = complaint == null ? null : "Bad machine code: " + complaint;
      return new Symptom(
          Symptom.Kind.MACHINE_VERIFIER,
          name,
          verifiedAfter,
          function,
          message,
          detail,
          null,
          List.of());
    }
    var log = String.join("\n", tail);
    if (!showsFailure() && signal == 0 && !(failed && log.contains("error: "))) {
      return failed && expectsFailure && exitedWithOne
          ? Symptom.of(Symptom.Kind.NO_FAILURE, name, null)
          : Symptom.of(null, failed ? name : null, null);
    } else if (rejectsModule && !crashes) {
      return Symptom.of(Symptom.Kind.INVALID_IR, name, verifierComplaint());
    }
    int status = signal > 0 ? SIGNALLED + signal : crashes ? -1 : 1;
    var failure =
        Failure.read("", new Outcome(Outcome.Ending.EXITED, status, new byte[0], log, Map.of()));
    var kind =
        switch (failure.kind()) {
          case CRASH -> Symptom.Kind.CRASH;
          case BROKEN_IR -> Symptom.Kind.INVALID_IR;
          default -> Symptom.Kind.ERROR;
        };
    var reason = kind == Symptom.Kind.INVALID_IR ? verifierComplaint() : failure.reason();
    var message = reason.equals(Failure.UNKNOWN_SIGNAL) ? null : reason;
    return new Symptom(
        kind, name, failure.pass(), failure.symbol(), message, null, null, failure.frames());
  }

  /** Any text may precede it. It is the last line that is not IR before the verifier gives up. */
  private String verifierComplaint() {
    var complaint = "";
    for (var line : tail) {
      if (line.startsWith("LLVM ERROR: Broken")
          || line.contains("error: Broken")
          || line.endsWith("input module is broken!")) {
        return complaint.isEmpty() ? line : complaint;
      } else if (line.matches("[A-Z]\\w* .*|PHINode.*")) {
        complaint = line;
      }
    }
    return complaint;
  }
}
