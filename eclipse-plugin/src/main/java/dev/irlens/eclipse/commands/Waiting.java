package dev.irlens.eclipse.commands;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.irlens.eclipse.connection.UiThread;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.Status;
import org.eclipse.core.runtime.jobs.Job;

/** Waits for a command's result in a job that can be cancelled. */
final class Waiting {
  private Waiting() {}

  /** The result is taken on the UI thread, and a refusal is shown. */
  static void forResult(String title, CompletableFuture<Object> answer, Consumer<Object> take) {
    Job.create(
            title,
            monitor -> {
              try {
                var result = await(answer, monitor);
                UiThread.later(() -> take.accept(result));
              } catch (ExecutionException e) {
                UiThread.tell(String.valueOf(e.getCause() == null ? e : e.getCause().getMessage()));
              } catch (InterruptedException | CancellationException e) {
                return Status.CANCEL_STATUS;
              }
              return Status.OK_STATUS;
            })
        .schedule();
  }

  /** A job learns of its cancellation only by asking. */
  private static Object await(CompletableFuture<Object> answer, IProgressMonitor monitor)
      throws ExecutionException, InterruptedException {
    while (true) {
      try {
        return answer.get(100, MILLISECONDS);
      } catch (TimeoutException e) {
        if (monitor.isCanceled()) {
          answer.cancel(true);
        }
      }
    }
  }
}
