package dev.irlens.passes.blame;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/**
 * One run of an optional pass, as {@code -opt-bisect-limit} counts them.
 *
 * @param unit the function, loop or module that it ran on
 */
public record Execution(String tool, int number, String pass, String unit) {
  static final int ALL = -1;
  private static final Pattern LINE =
      Pattern.compile("(?m)^BISECT: running pass \\((\\d{1,9})\\) (.*) on (.*?)\\r?$");

  static String limit(int number) {
    return "-opt-bisect-limit=" + number;
  }

  static List<Execution> in(String log, String tool) {
    return LINE.matcher(log)
        .results()
        .map(
            line ->
                new Execution(tool, Integer.parseInt(line.group(1)), line.group(2), line.group(3)))
        .toList();
  }

  /** A number after which all is well, and after whose successor not, between two such bounds. */
  static int lastGood(int good, int bad, IntPredicate isGood) {
    int low = good;
    int high = bad;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (isGood.test(middle)) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public String sentence() {
    return "%s on %s brings it about: it happens with %s %s, and not with %d."
        .formatted(pass, unit, tool, limit(number), number - 1);
  }
}
