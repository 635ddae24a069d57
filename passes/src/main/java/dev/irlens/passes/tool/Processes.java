package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs tools. Closing it ends them all. */
public final class Processes implements AutoCloseable {
  private static final int MOST_SPARES = 6;
  private static final int LONG_INPUT = 1 << 20;

  private final AnswerCache answers = new AnswerCache();
  private final ExecutorService threads = Executors.newCachedThreadPool(daemons("tools-%d"));

  /** Linux ends a child with the thread that started it, so one lasting thread starts them all. */
  private final ExecutorService starter =
      Executors.newSingleThreadExecutor(daemons("tool-start-%d"));

  private final Set<Child> children = ConcurrentHashMap.newKeySet();
  private final Map<Launch, Child> spares = new LinkedHashMap<>();
  private final AtomicLong mishaps = new AtomicLong();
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

  /** From now on answers are also kept in a folder, or no longer if there is none. */
  public void cacheIn(@Nullable Path folder) {
    answers.keepIn(folder);
  }

  /** Whether its answers may serve a later version of a text, as in an editor or from the disk. */
  public boolean expectsEdits() {
    return keepsSpares || answers.hasFolder();
  }

  /** Ends the spares, and drops the answers that are in memory. */
  public void rest() {
    answers.clearMemory();
    starter.execute(
        () -> {
          spares.values().forEach(this::discard);
          spares.clear();
        });
  }

  /** Runs a tool, unless it has answered the same input lately. */
  Outcome ask(Launch launch, byte[] input, Cancellation cancellation) {
    cancellation.check();
    return answers.get(launch, input, () -> run(launch, input, cancellation));
  }

  /** Runs a tool to its end. Files that it names {@code result.*} come back with the outcome. */
  public Outcome run(Launch launch, byte[] input, Cancellation cancellation) {
    try {
      var outcome = runToItsEnd(launch, input, cancellation);
      if (outcome.ending() != Outcome.Ending.EXITED || outcome.crashed()) {
        mishaps.incrementAndGet();
      }
      return outcome;
    } catch (ToolException e) {
      mishaps.incrementAndGet();
      throw e;
    }
  }

  /** How many tools could not run, crashed or were stopped, which may be the machine's fault. */
  public long mishaps() {
    return mishaps.get();
  }

  private Outcome runToItsEnd(Launch launch, byte[] input, Cancellation cancellation) {
    cancellation.check();
    // A long run gains little by the spare, and an edit that interrupts it would have none.
    Supplier<Child> begin = () -> input.length > LONG_INPUT ? start(launch) : take(launch);
    var child = await(CompletableFuture.supplyAsync(begin, starter));
    try (child) {
      return cancellation.during(child::kill, () -> child.finish(input, threads));
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      children.remove(child);
      if (keepsSpares && launch.readsInput()) {
        starter.execute(() -> prepare(launch));
      }
    }
  }

  /** What an earlier process has left in the cache's folder under some words. */
  public Optional<byte[]> recall(List<String> key) {
    return answers.recall(key);
  }

  public void remember(List<String> key, byte[] content) {
    answers.remember(key, content);
  }

  <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, threads);
  }

  /** Throws what the work has thrown. */
  static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    closed = true;
    CompletableFuture.runAsync(() -> children.forEach(Child::close), starter).join();
    Scratch.sweep(true);
    answers.flush();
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
    } catch (ToolException | CancellationException e) {
      // The run that needs the tool reports this, unless the server is ending.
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
