package dev.irlens.codegen.backend;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How many waves or warps of a kernel run at once, and what keeps that from being more.
 *
 * @param most that the target can hold
 * @param cause what limits it, with the amount: "48,000 bytes of LDS"; empty if nothing does
 * @param next the smallest change that gives more, if one is known
 * @param blockSize the threads per block that the figure is for, where it depends on the launch
 * @param assumption a sentence on what the figure takes for granted, or nothing
 */
public record Occupancy(
    long resident,
    long most,
    Unit unit,
    Limit limitedBy,
    String cause,
    @Nullable Step next,
    @Nullable Long blockSize,
    String assumption) {

  /** What is counted, and where. */
  public enum Unit {
    WAVE("wave", "SIMD"),
    WARP("warp", "multiprocessor");

    private final String noun;
    private final String place;

    Unit(String noun, String place) {
      this.noun = noun;
      this.place = place;
    }

    public String noun() {
      return noun;
    }

    public String count(long number) {
      return number + " " + noun + (number == 1 ? "" : "s");
    }

    public String perPlace(long number) {
      return count(number) + " per " + place;
    }
  }

  /** What a kernel can run out of. */
  public enum Limit {
    REGISTERS,
    SCALAR_REGISTERS,
    SHARED_MEMORY,
    WORK_GROUP_SIZE,
    ATTRIBUTE,
    NOTHING;

    public String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /**
   * A higher occupancy, and what it takes.
   *
   * @param bounds for each limit that has to give, the amount that would do; 0 for an attribute,
   *     which has to go
   * @param condition the same as the subject of a sentence: "13,104 or less"
   */
  public record Step(long resident, Map<Limit, Long> bounds, String condition) {}

  public Occupancy withNext(@Nullable Step other) {
    return new Occupancy(resident, most, unit, limitedBy, cause, other, blockSize, assumption);
  }

  public boolean isLow() {
    return resident * 2 < most;
  }

  /** "limited by 48,000 bytes of LDS; 13,104 or less gives 2" */
  public String reason() {
    if (limitedBy == Limit.NOTHING) {
      return "the most that the target can hold";
    }
    return "limited by "
        + cause
        + (next == null ? "" : "; " + next.condition + " gives " + next.resident);
  }

  /** A sentence or two. */
  public String describe() {
    return unit.perPlace(resident)
        + ", "
        + reason()
        + "."
        + (assumption.isEmpty() ? "" : " " + assumption);
  }

  /** With its thousands set apart. */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
