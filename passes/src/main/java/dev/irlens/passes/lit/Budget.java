package dev.irlens.passes.lit;

import dev.irlens.passes.tool.Cancellation;

/**
 * Bounds the work of one built-in command. It runs in irlens's own process, on patterns that may be
 * half typed, so no limit of the system would end it.
 */
final class Budget {
  static final int MOST_BYTES = (int) Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final long MOST_STEPS = 1L << 29;
  private static final long BETWEEN_CHECKS = 0xffff;

  private final Cancellation cancellation;
  private final long mostSteps;
  private long steps;

  Budget(Cancellation cancellation) {
    this(cancellation, MOST_STEPS);
  }

  Budget(Cancellation cancellation, long mostSteps) {
    this.cancellation = cancellation;
    this.mostSteps = mostSteps;
  }

  void step() {
    if ((++steps & BETWEEN_CHECKS) == 0) {
      cancellation.check();
      if (steps >= mostSteps) {
        throw new Shell.Unsupported("its pattern takes too long to match");
      }
    }
  }

  static void requireRoom(long bytes) {
    if (bytes > MOST_BYTES) {
      throw new Shell.Unsupported("it handles more than " + (MOST_BYTES >> 20) + " MB at once");
    }
  }

  /** The text, at a step for each character that is read. */
  CharSequence metered(String text) {
    return new CharSequence() {
      @Override
      public int length() {
        return text.length();
      }

      @Override
      public char charAt(int index) {
        step();
        return text.charAt(index);
      }

      @Override
      public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
      }

      @Override
      public String toString() {
        return text;
      }
    };
  }
}
