package dev.irlens.server.work;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Work in the queue, as the one who started it sees it. */
public final class Promise<T> {
  private final Task task;
  private final Function<Task, T> work;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private final CompletableFuture<T> result = new CompletableFuture<>();

  Promise(Task task, Function<Task, T> work) {
    this.task = task;
    this.work = work;
  }

  /** The result, for a task. If no core has taken the work yet, that task does it itself. */
  public T get(Task asking) {
    fulfil(asking);
    return asking.await(result, task);
  }

  /** The result, for those outside the queue. Cancelling it ends the work. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public CompletableFuture<T> future() {
    result.whenComplete((value, fault) -> cancel());
    return result;
  }

  public boolean hasStarted() {
    return claimed.get();
  }

  public void cancel() {
    task.cancellation().cancel();
  }

  /** Whether the caller is the first to decide what becomes of the work. */
  boolean claim() {
    return claimed.compareAndSet(false, true);
  }

  /** Does the work as a part of the given task, unless someone else has claimed it. */
  void fulfil(Task doing) {
    if (!claim()) {
      return;
    }
    task.queue().withdraw(task);
    try {
      doing.cancellation().check();
      result.complete(work.apply(doing));
    } catch (RuntimeException | Error fault) {
      result.completeExceptionally(fault);
    }
  }

  void abandon() {
    result.completeExceptionally(new CancellationException());
  }
}
