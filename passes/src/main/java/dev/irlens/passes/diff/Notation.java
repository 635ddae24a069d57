package dev.irlens.passes.diff;

import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Which words of a text are serial names, that mean the same if they are all exchanged. */
public enum Notation {
  /** IR within one run, where a value keeps its name but not its number. */
  IR("(?<=%)\\d+\\b|^\\d+(?=:)|[!#@]\\d+\\b"),

  /** IR of two runs, where the digits that make a name unique differ too. */
  IR_OF_TWO_RUNS("(?<=%)[-\\w$.]+|^[-\\w$.]+(?=:)|[!#@]\\d+\\b"),

  MACHINE_IR("%\\d+\\b|\\bbb\\.\\d+|%(?:stack|ir|ir-block|const|jump-table)\\.\\d+\\b|!\\d+\\b"),

  ASSEMBLY(Notation.LABELS),

  /** Its registers are virtual. */
  PTX(Notation.LABELS + "|%(?:r|rd|rs|rq|f|fd|p)\\d+\\b|__local_depot\\d+");

  private static final String LABELS =
      "BB\\d+_\\d+|%bb\\.\\d+|(?<=L|L__)(?:tmp|func_begin|func_end|CPI|JTI|exception|post_getpc"
          + "|pcrel_hi)\\d+(?:_\\d+)?";

  private final Pattern names;

  Notation(String name) {
    names = Pattern.compile("\"[^\"]*+\"|(" + name + ")");
  }

  /** The line with each serial name replaced. What is in quotes stays. */
  String replace(String line, UnaryOperator<String> replacement) {
    var result = new StringBuilder();
    int done = 0;
    for (var found = names.matcher(line); found.find(); ) {
      if (found.start(1) >= 0) {
        result.append(line, done, found.start()).append(replacement.apply(found.group()));
        done = found.end();
      }
    }
    return result.append(line, done, line.length()).toString();
  }
}
