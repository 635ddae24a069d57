package dev.irlens.passes.knowledge;

import java.math.BigInteger;
import java.util.regex.Pattern;

/** LLVM prints both ends of every range as signed numbers, so that the upper one may wrap. */
public final class Ranges {
  private static final Pattern RANGE = Pattern.compile("\\[(-?\\d+),(-?\\d+)\\)");

  private Ranges() {}

  public static String unsigned(String range, int bits) {
    return from(BigInteger.ZERO, range, bits);
  }

  public static String signed(String range, int bits) {
    return from(BigInteger.ONE.shiftLeft(bits - 1).negate(), range, bits);
  }

  private static String from(BigInteger least, String range, int bits) {
    var ends = RANGE.matcher(range);
    if (!ends.matches()) {
      return range;
    }
    var count = BigInteger.ONE.shiftLeft(bits);
    var first = new BigInteger(ends.group(1)).subtract(least).mod(count).add(least);
    var last =
        new BigInteger(ends.group(2))
            .subtract(BigInteger.ONE)
            .subtract(least)
            .mod(count)
            .add(least);
    var end = last.add(BigInteger.ONE);
    return first.compareTo(last) <= 0
        ? "[" + first + "," + end + ")"
        : "not [" + end + "," + first + ")";
  }
}
