package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** Runs tools, never more at once than there are cores. Closing it ends them all. */
public final class Processes implements AutoCloseable {
  private static final int MOST_SPARES = 6;

  private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors(), true);
  private final ExecutorService threads = Executors.newCachedThreadPool(daemons("tools-%d"));

  /** Linux ends a child with the thread that started it, so one lasting thread starts them all. */
  private final ExecutorService starter =
      Executors.newSingleThreadExecutor(daemons("tool-start-%d"));

  private final Set<Child> children = ConcurrentHashMap.newKeySet();
  private final Map<Launch, Child> spares = new LinkedHashMap<>();
  private volatile boolean keepsSpares;
  private volatile boolean closed;

  public Processes() {
    threads.execute(() -> Scratch.sweep(false));
  }

  public static ThreadFactory daemons(String nameFormat) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(nameFormat).build();
  }

  /** From now on, a tool that has run is started again at once, to wait for its next input. */
  public void keepSpares() {
    keepsSpares = true;
  }

  /** Whether two tools could start now. An editor keeps a core besides for the next edit. */
  public boolean hasIdleCore() {
    return cores.availablePermits() >= (keepsSpares ? 3 : 2);
  }

  /**
   * Starts work that waits for tools on another thread. Asking for its result waits, and throws
   * what the work threw.
   */
  public <T> Supplier<T> aside(Supplier<T> work) {
    var future = CompletableFuture.supplyAsync(work, threads);
    return () -> {
      try {
        return future.join();
      } catch (CompletionException e) {
        com.google.common.base.Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
        throw e;
      }
    };
  }

  /** Runs a tool to its end. Files that it names {@code result.*} come back with the outcome. */
  public Outcome run(Launch launch, byte[] input, Cancellation cancellation) {
    cores.acquireUninterruptibly();
    try {
      return runAtOnce(launch, input, cancellation);
    } finally {
      cores.release();
    }
  }

  /** Runs a tool that takes no time to speak of, without waiting for a core. */
  Outcome runAtOnce(Launch launch, byte[] input, Cancellation cancellation) {
    try {
      cancellation.check();
      var child = CompletableFuture.supplyAsync(() -> take(launch), starter).join();
      try (child) {
        return cancellation.during(child::kill, () -> child.finish(input, threads));
      } finally {
        children.remove(child);
        if (keepsSpares && launch.readsInput()) {
          starter.execute(() -> prepare(launch));
        }
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    closed = true;
    CompletableFuture.runAsync(() -> children.forEach(Child::close), starter).join();
    Scratch.sweep(true);
  }

  private Child take(Launch launch) {
    var spare = spares.remove(launch);
    if (spare != null && !spare.isAlive()) {
      discard(spare);
    }
    return spare != null && spare.isAlive() ? spare : start(launch);
  }

  private void prepare(Launch launch) {
    if (closed || spares.containsKey(launch)) {
      return;
    } else if (spares.size() == MOST_SPARES) {
      discard(requireNonNull(spares.remove(spares.keySet().iterator().next())));
    }
    try {
      spares.put(launch, start(launch));
    } catch (ToolException e) {
      // The run that needs the tool reports this.
    }
  }

  private Child start(Launch launch) {
    if (closed) {
      throw new CancellationException();
    }
    var child = new Child(launch);
    children.add(child);
    return child;
  }

  private void discard(Child child) {
    child.close();
    children.remove(child);
  }
}
