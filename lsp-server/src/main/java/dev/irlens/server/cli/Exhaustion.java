package dev.irlens.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Says in one line that irlens itself ran out of memory or threads, in place of a stack trace. The
 * lines are made at the start, as there may be no memory for them later.
 */
final class Exhaustion {
  private static final byte[] NO_HEAP =
      ("irlens: This needs more than the "
              + (Runtime.getRuntime().maxMemory() >> 20)
              + " MB of memory that irlens has. Raise that with IRLENS_JAVA_OPTS=-Xmx8g.\n")
          .getBytes(UTF_8);
  private static final byte[] NO_THREAD =
      "irlens: The system lets irlens start no more threads. Raise ulimit -u or -v.\n"
          .getBytes(UTF_8);

  /** A class whose set-up ran out of memory fails on each later use, and does not say why. */
  private static volatile boolean happened;

  private Exhaustion() {}

  /** Whoever waits for a thread's work reports its failure, so the thread need not. */
  static void quietenThreads() {
    // Its first call looks classes up, which takes memory.
    caused(new LinkageError("none"));
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, fault) -> {
          try {
            if (!caused(fault)) {
              fault.printStackTrace(Main.ERR);
            }
          } catch (OutOfMemoryError e) {
            happened = true;
          }
        });
  }

  static boolean caused(Throwable fault) {
    for (var cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError
          || (cause instanceof LinkageError && (happened || says(cause, "OutOfMemoryError")))) {
        happened = true;
        return true;
      }
    }
    return false;
  }

  static void report(Throwable fault) {
    var line = lacksThreads(fault) ? NO_THREAD : NO_HEAP;
    Main.ERR.write(line, 0, line.length);
  }

  /** Ends the process at once, as its orderly end would take memory. */
  static void haltForLackOfHeap() {
    try {
      Main.ERR.write(NO_HEAP, 0, NO_HEAP.length);
    } finally {
      Runtime.getRuntime().halt(Main.UNUSABLE);
    }
  }

  static boolean lacksThreads(Throwable fault) {
    for (var cause = fault; cause != null; cause = cause.getCause()) {
      if (says(cause, "native thread")) {
        return true;
      }
    }
    return false;
  }

  private static boolean says(Throwable fault, String words) {
    var message = fault.getMessage();
    return message != null && message.contains(words);
  }
}
