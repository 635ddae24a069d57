package dev.irlens.server.cli;

import dev.irlens.passes.tool.Processes;
import java.io.PrintStream;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One line on a terminal that says what a long run is doing. */
final class Progress implements AutoCloseable {
  private static final String CLEAR = "\r\033[K";
  private static final int WIDTH = 78;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Processes.daemons("progress-%d"));
  private final long start = System.nanoTime();
  private volatile String state = "starting";
  private boolean shown;

  @SuppressWarnings("FutureReturnValueIgnored")
  Progress() {
    if (Boolean.getBoolean("irlens.terminal") && !"dumb".equals(System.getenv("TERM"))) {
      timer.scheduleAtFixedRate(this::draw, 1000, 250, TimeUnit.MILLISECONDS);
    }
  }

  void set(String text) {
    state = text;
  }

  /** Prints output without mixing it with the line. */
  synchronized void print(PrintStream stream, String text) {
    clear();
    stream.print(text);
    stream.flush();
    Main.requireOutput();
  }

  @Override
  public synchronized void close() {
    timer.shutdownNow();
    clear();
  }

  private synchronized void clear() {
    Main.ERR.print(shown ? CLEAR : "");
    shown = false;
  }

  private synchronized void draw() {
    var line = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + "s " + state;
    shown = !timer.isShutdown();
    Main.ERR.print(shown ? CLEAR + line.substring(0, Math.min(line.length(), WIDTH)) : "");
  }
}
