package dev.irlens.passes.lit;

import dev.irlens.passes.tool.Outcome;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A command, with what the {@code not} and {@code env} before its program mean. */
record Step(
    String program, List<String> arguments, Expected expected, Map<String, String> environment) {
  /** Others, such as {@code PATH} and {@code LD_PRELOAD}, choose code to run or files to write. */
  private static final Pattern HARMLESS_VARIABLE =
      Pattern.compile(
          "LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|NO_COLOR|SOURCE_DATE_EPOCH|ZERO_AR_DATE|OBJECT_MODE|FILECHECK_OPTS"
              + "|LLD_IN_TEST|LLD_VERSION|LLVM_(OVERRIDE_PRODUCER|DISABLE_CRASH_REPORT|DISABLE_SYMBOLIZATION)");

  /** What {@code not} and {@code not --crash} ask of the program. */
  enum Expected {
    SUCCESS,
    FAILURE,
    CRASH;

    boolean isMetBy(Outcome outcome) {
      boolean crashed =
          outcome.ending() != Outcome.Ending.EXITED
              || outcome.status() > 128
              || outcome.status() < 0;
      return switch (this) {
        case SUCCESS -> outcome.succeeded();
        case FAILURE -> !outcome.succeeded() && !crashed;
        case CRASH -> crashed;
      };
    }
  }

  static Step of(List<String> words) {
    var rest = new ArrayDeque<>(words);
    var environment = new HashMap<String, String>();
    boolean inverted = false;
    boolean crash = false;
    while (!rest.isEmpty()) {
      var word = rest.pop();
      if (word.equals("not") || word.equals("!")) {
        inverted = !inverted;
        crash |= "--crash".equals(rest.peek()) && rest.poll() != null;
      } else if (word.equals("env") || word.equals("export")) {
        while (!rest.isEmpty() && rest.getFirst().matches("-.*|\\w+=.*")) {
          var sides = rest.pop().split("=", 2);
          if (sides.length < 2 || !HARMLESS_VARIABLE.matcher(sides[0]).matches()) {
            throw new Shell.Unsupported(
                word + " " + sides[0] + " could change what runs, or where it writes");
          }
          environment.put(sides[0], sides[1]);
        }
        if (word.equals("export")) {
          return new Step(word, List.of(), Expected.SUCCESS, environment);
        }
      } else {
        var expected = inverted ? Expected.FAILURE : Expected.SUCCESS;
        return new Step(word, List.copyOf(rest), crash ? Expected.CRASH : expected, environment);
      }
    }
    throw new Shell.Unsupported("a command is missing from it");
  }
}
