package dev.irlens.server.work;

import dev.irlens.passes.tool.Processes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Decides which tasks run. A task has a thread only once it is admitted, and runs one tool at a
 * time.
 *
 * <p>A tool cannot be paused, so urgent work does not wait for work that is less so: a task starts
 * when fewer tasks than there are cores run at its priority or above. A task that waits for another
 * gives up its turn meanwhile.
 */
public final class WorkQueue {
  /** However priorities shift, no more tasks than this run for each core. */
  private static final int MOST_PER_CORE = 4;

  private static final Comparator<Turn> NEXT_FIRST =
      Comparator.comparing((Turn turn) -> turn.task.priority())
          .thenComparingLong(turn -> turn.task.rank());

  /** A task that waits to start or to go on. */
  private record Turn(Task task, Runnable begin) {}

  private final int cores;
  private final Executor threads = Executors.newCachedThreadPool(Processes.daemons("work-%d"));
  private final AtomicLong ranks = new AtomicLong();
  private final List<Turn> waiting = new ArrayList<>();
  private final List<Task> running = new ArrayList<>();
  private int coresKeptFromGuesses;

  public WorkQueue(int cores) {
    this.cores = cores;
  }

  /** From now on guesses leave a core idle, for the next keystroke. */
  public synchronized void keepACoreFree() {
    coresKeptFromGuesses = 1;
  }

  /**
   * Queues work.
   *
   * @param priority is asked anew for each decision, and must not block
   */
  public <T> Promise<T> submit(Supplier<Priority> priority, Function<Task, T> work) {
    return submit(new Task(this, priority, ranks.incrementAndGet()), work);
  }

  <T> Promise<T> submit(Task task, Function<Task, T> work) {
    var promise = new Promise<>(task, work);
    Runnable run =
        () -> {
          try {
            promise.fulfil(task);
          } finally {
            task.cancellation().cancel();
            release(task);
          }
        };
    enqueue(new Turn(task, () -> threads.execute(run)));
    task.cancellation()
        .onCancel(
            () -> {
              if (promise.claim()) {
                withdraw(task);
                promise.abandon();
              }
            });
    return promise;
  }

  /** Whether there are more cores than pieces of work, each counted with all its parts. */
  synchronized boolean hasCoresToSpare() {
    var tasks = Stream.concat(running.stream(), waiting.stream().map(Turn::task));
    return tasks.mapToLong(Task::rank).distinct().count() < cores;
  }

  /** Takes a task out of the queue, if it is still there. */
  synchronized void withdraw(Task task) {
    waiting.removeIf(turn -> turn.task.equals(task));
  }

  synchronized void release(Task task) {
    running.remove(task);
    admit();
  }

  /** Blocks until a task that gave up its turn has one again. */
  void resume(Task task) {
    var admitted = new CompletableFuture<Boolean>();
    enqueue(new Turn(task, () -> admitted.complete(true)));
    CompletableFuture.anyOf(admitted, task.whenCancelled()).join();
    withdraw(task);
  }

  private synchronized void enqueue(Turn turn) {
    waiting.add(turn);
    admit();
  }

  private void admit() {
    while (!waiting.isEmpty()) {
      var next = waiting.stream().min(NEXT_FIRST).orElseThrow();
      if (!hasRoomFor(next.task.priority())) {
        return;
      }
      waiting.remove(next);
      running.add(next.task);
      next.begin.run();
    }
  }

  private boolean hasRoomFor(Priority priority) {
    if (priority == Priority.GUESS) {
      return running.size() < cores - coresKeptFromGuesses;
    }
    long asUrgent =
        running.stream().filter(task -> task.priority().compareTo(priority) <= 0).count();
    return asUrgent < cores && running.size() < MOST_PER_CORE * cores;
  }
}
