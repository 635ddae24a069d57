package dev.irlens.passes.log;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What lit prints of one test, with its own shell or the system's, from LLVM 10 on. Text outside of
 * any test is read as one without a name.
 */
final class TestLog {
  private static final int MOST_LISTED = 1000;
  private static final String BROKEN_PIPE = "-13";

  /** The command follows on the next line. */
  private static final Pattern RUN_ABOVE = Pattern.compile("# RUN: at line (\\d{1,9})");

  private static final Pattern RUN_BEFORE = Pattern.compile("RUN: at line (\\d{1,9}):\\s*(.*)");
  private static final Pattern RUN_AFTER = Pattern.compile("(.*) # RUN: at line (\\d{1,9})");

  /** Up to LLVM 17 the script is listed first, and the trace has only the numbers. */
  private static final Pattern RUN_LISTED = Pattern.compile(": 'RUN: at line (\\d{1,9})';\\s*(.*)");

  private static final Pattern RUN_TRACED =
      Pattern.compile("[+$] \"?:\"? ['\"]RUN: at line (\\d{1,9})['\"]");
  private static final Pattern COMMAND = Pattern.compile("(?:# executed command: |\\$ (?=\"))(.*)");
  private static final Pattern FAILED =
      Pattern.compile("(?:# )?error: command failed with exit status: (\\S+)");
  private static final Pattern EXIT = Pattern.compile("Exit Code: (\\S+)");
  private static final Pattern TIMEOUT =
      Pattern.compile("(?:Timeout: )?(Reached timeout of \\d+ seconds).*");

  private final @Nullable String suite;
  private final @Nullable String test;
  private final Map<Integer, String> listed = new HashMap<>();
  private @Nullable Integer runLine;
  private @Nullable String command;
  private boolean awaitsCommand;
  private @Nullable String exitCode;
  private @Nullable String timeout;
  private SymptomReader output = new SymptomReader();

  /** Of the first command of the RUN line that lit says has failed. */
  private @Nullable SymptomReader culprit;

  TestLog(@Nullable String suite, @Nullable String test) {
    this.suite = suite;
    this.test = test;
  }

  void read(String line) {
    var found = new LogLine(line);
    if (line.startsWith("# |")) {
      output.read(line.substring(Math.min(line.length(), "# | ".length())));
    } else if (awaitsCommand) {
      awaitsCommand = false;
      command = line.strip();
    } else if (line.contains("RUN: at line ") && readRunLine(line)) {
      culprit = null;
      output = new SymptomReader();
    } else if (found.matches(COMMAND)) {
      output = new SymptomReader();
      output.ran(found.group(1));
    } else if (found.matches(FAILED)) {
      output.exited(found.group(1));
      culprit = culprit == null && !found.group(1).equals(BROKEN_PIPE) ? output : culprit;
    } else if (found.matches(EXIT)) {
      exitCode = found.group(1);
    } else if (found.matches(TIMEOUT)) {
      timeout = found.group(1);
    } else if (line.equals("...") && !showsFailure()) {
      // Other RUN lines may have been left out there.
      runLine = null;
      command = null;
      output = new SymptomReader();
    } else if (!line.startsWith("+ ")) {
      output.read(line);
    }
  }

  private boolean readRunLine(String line) {
    var found = new LogLine(line);
    if (found.matches(RUN_ABOVE)) {
      awaitsCommand = true;
      start(found.group(1), null);
    } else if (found.matches(RUN_LISTED)) {
      if (listed.size() < MOST_LISTED) {
        listed.put(Integer.valueOf(found.group(1)), found.group(2));
      }
    } else if (found.matches(RUN_TRACED)) {
      start(found.group(1), listed.get(Integer.valueOf(found.group(1))));
    } else if (found.matches(RUN_BEFORE)) {
      start(found.group(1), found.group(2));
    } else if (found.matches(RUN_AFTER)) {
      start(found.group(2), found.group(1));
    } else {
      return false;
    }
    return true;
  }

  private void start(String line, @Nullable String text) {
    runLine = Integer.valueOf(line);
    command = text;
  }

  boolean isNamed() {
    return test != null;
  }

  boolean showsFailure() {
    return culprit != null || output.showsFailure();
  }

  /** Whether another crash starts here, in text that is no test's. */
  boolean isOverAt(String line) {
    return test == null && runLine == null && output.isOverAt(line);
  }

  /**
   * lit stops at the RUN line that fails, but the last one of a report that is cut short may have
   * passed.
   */
  LoggedFailure failure(boolean complete) {
    var failed = requireNonNullElse(culprit, output);
    if (culprit == null && exitCode != null) {
      failed.exited(exitCode);
    }
    if (runLine == null && listed.size() == 1) {
      listed.forEach((line, text) -> start(line.toString(), text));
    }
    boolean placed = complete || showsFailure();
    var ran = placed ? command : null;
    if (ran != null && !ran.matches("(?s).*[|;&].*")) {
      failed.ran(ran);
    }
    var paths = new BuilderPaths(test, command == null ? failed.arguments() : command);
    var shown = ran != null ? paths.inCommand(ran) : paths.inArguments(failed.arguments());
    var symptom =
        timeout != null ? Symptom.of(Symptom.Kind.TIMEOUT, null, timeout) : failed.symptom(placed);
    boolean ofLit = test != null || runLine != null;
    return new LoggedFailure(
        suite,
        ofLit ? paths.test() : null,
        ofLit ? paths.testAsBuilt() : null,
        placed ? runLine : null,
        shown,
        exitCode,
        symptom,
        ofLit && !complete);
  }
}
