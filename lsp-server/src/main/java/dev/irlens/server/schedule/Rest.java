package dev.irlens.server.schedule;

import dev.irlens.passes.tool.Processes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Gives the heap and the spare tools back once no document has been open for a while. */
final class Rest {
  /** Editors close one file just before they open the next. */
  private static final long SECONDS = 3;

  private final Processes processes;
  private final BooleanSupplier nothingIsOpen;
  private final AtomicLong closings = new AtomicLong();

  Rest(Processes processes, BooleanSupplier nothingIsOpen) {
    this.processes = processes;
    this.nothingIsOpen = nothingIsOpen;
  }

  void afterClosing() {
    long closing = closings.incrementAndGet();
    CompletableFuture.delayedExecutor(SECONDS, TimeUnit.SECONDS)
        .execute(
            () -> {
              if (closing == closings.get() && nothingIsOpen.getAsBoolean()) {
                processes.rest();
                System.gc();
              }
            });
  }
}
