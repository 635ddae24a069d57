package dev.irlens.server.work;

import com.google.common.base.Throwables;
import dev.irlens.passes.tool.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** One piece of work in the queue, as the work itself sees it. What it starts ends with it. */
public final class Task {
  private final WorkQueue queue;
  private final Supplier<Priority> ownPriority;
  private final long rank;
  private final Cancellation cancellation = new Cancellation();
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

  /** The priorities of those who wait for this task. */
  private final List<Priority> lent = new CopyOnWriteArrayList<>();

  Task(WorkQueue queue, Supplier<Priority> priority, long rank) {
    this.queue = queue;
    this.ownPriority = priority;
    this.rank = rank;
    cancellation.onCancel(() -> cancelled.complete(true));
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** Starts a part of this work, which another core may take. */
  public <T> Promise<T> fork(Function<Task, T> work) {
    return start(this::priority, work);
  }

  /** Starts what will probably be needed, if a core is idle. */
  public <T> Promise<T> guess(Function<Task, T> work) {
    return start(() -> Priority.GUESS, work);
  }

  /** Whether work that is done twice to end sooner would take no core from other work. */
  public boolean hasCoresToSpare() {
    return queue.hasCoresToSpare();
  }

  /** Maps in order, on as many cores as are free. */
  public <T, U> List<U> each(List<T> items, BiFunction<Task, T, U> work) {
    if (items.size() == 1) {
      return List.of(work.apply(this, items.get(0)));
    }
    var parts = new ArrayList<Promise<U>>();
    items.forEach(item -> parts.add(fork(task -> work.apply(task, item))));
    parts.forEach(part -> part.fulfil(this));
    return parts.stream().map(part -> part.get(this)).toList();
  }

  /** Waits for what another task works out, which meanwhile is as urgent as this one. */
  public <T> T await(CompletableFuture<T> result, Task worker) {
    if (!result.isDone()) {
      var priority = priority();
      worker.lent.add(priority);
      queue.release(this);
      CompletableFuture.anyOf(result.handle((value, fault) -> true), cancelled).join();
      worker.lent.remove(priority);
      queue.resume(this);
    }
    cancellation.check();
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(e.getCause() == null ? e : e.getCause());
      throw e;
    }
  }

  Priority priority() {
    var highest = ownPriority.get();
    for (var other : lent) {
      highest = other.compareTo(highest) < 0 ? other : highest;
    }
    return highest;
  }

  /** Among equals the lowest goes first. The parts of a task have its rank. */
  long rank() {
    return rank;
  }

  WorkQueue queue() {
    return queue;
  }

  CompletableFuture<Boolean> whenCancelled() {
    return cancelled;
  }

  private <T> Promise<T> start(Supplier<Priority> priority, Function<Task, T> work) {
    var part = new Task(queue, priority, rank);
    cancellation.onCancel(part.cancellation::cancel);
    return queue.submit(part, work);
  }
}
