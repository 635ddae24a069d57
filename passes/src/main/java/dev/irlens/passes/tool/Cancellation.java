package dev.irlens.passes.tool;

import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Lets one thread end the work of others, with the processes they wait for. */
public final class Cancellation {
  private final Set<Runnable> actions = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  public void cancel() {
    cancelled = true;
    actions.forEach(this::runOnce);
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Throws {@link CancellationException} once the work is cancelled. */
  public void check() {
    if (cancelled) {
      throw new CancellationException();
    }
  }

  /** Runs an action when the work is cancelled, or now if it has been. */
  public void onCancel(Runnable action) {
    actions.add(action);
    if (cancelled) {
      runOnce(action);
    }
  }

  /** Does the work, and runs the action if it is cancelled meanwhile. */
  <T> T during(Runnable onCancel, Supplier<T> work) {
    actions.add(onCancel);
    try {
      check();
      var result = work.get();
      check();
      return result;
    } finally {
      actions.remove(onCancel);
    }
  }

  private void runOnce(Runnable action) {
    if (actions.remove(action)) {
      action.run();
    }
  }
}
