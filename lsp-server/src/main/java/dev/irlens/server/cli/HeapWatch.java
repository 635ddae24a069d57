package dev.irlens.server.cli;

import dev.irlens.passes.tool.Processes;
import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends a command that does nothing but collect garbage. The serial collector goes on for hours
 * while it can free a few bytes each time.
 */
final class HeapWatch {
  private static final long NANOS_BETWEEN_LOOKS = TimeUnit.SECONDS.toNanos(2);
  private static final int MOST_LOOKS_WITHOUT_ROOM = 5;
  private static final int PROBES = 64;
  private static final int BYTES_OF_PROBE = 1024;

  private HeapWatch() {}

  static void start() {
    Processes.daemons("heap-%d").newThread(HeapWatch::watch).start();
  }

  private static void watch() {
    int looks = 0;
    while (looks < MOST_LOOKS_WITHOUT_ROOM) {
      looks = hasRoom() ? 0 : looks + 1;
      LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
    }
    Exhaustion.haltForLackOfHeap();
  }

  /** Whether a little memory is to be had without a collection, which would clear the witness. */
  private static boolean hasRoom() {
    try {
      var witness = new WeakReference<>(new Object());
      var probes = new byte[PROBES][];
      for (int i = 0; i < probes.length && witness.get() != null; i++) {
        probes[i] = new byte[BYTES_OF_PROBE];
      }
      return witness.get() != null;
    } catch (OutOfMemoryError e) {
      return false;
    }
  }
}
