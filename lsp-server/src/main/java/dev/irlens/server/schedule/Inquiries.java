package dev.irlens.server.schedule;

import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.Query;
import dev.irlens.server.work.Priority;
import dev.irlens.server.work.Promise;
import dev.irlens.server.work.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Queries that a hover or a hint would like answered, and never waits for. Asking starts one in the
 * background once the document has settled. An edit ends them all, and a newer question of a kind
 * ends the older, so moving the pointer across a file starts next to nothing.
 */
public final class Inquiries {
  private static final long PAUSE_MILLIS = 100;
  private static final int MOST_KEPT = 24;

  /** Who asks. One does not end the questions of the other. */
  public enum Asker {
    POINTER,
    VIEWPORT
  }

  /**
   * How far a query has come. It has neither part while it runs.
   *
   * @param failure why LLVM gave no answer
   */
  public record Reply<T>(@Nullable T answer, @Nullable String failure) {}

  /** Hears that an inquiry has ended. */
  public interface Listener {
    void answered(Query<?> query);

    void failed(Throwable cause);
  }

  private static final class Inquiry {
    final Asker asker;
    @Nullable Reply<?> reply;
    @Nullable Promise<?> work;

    Inquiry(Asker asker) {
      this.asker = asker;
    }

    void cancel() {
      if (work != null) {
        work.cancel();
      }
    }
  }

  /** The inquiries about one settled state of a document, the last asked last. */
  private record Shelf(View view, Map<Query<?>, Inquiry> inquiries) {}

  private final Engine engine;
  private final Listener listener;
  private final Map<String, Shelf> shelves = new HashMap<>();

  public Inquiries(Engine engine, Listener listener) {
    this.engine = engine;
    this.listener = listener;
  }

  /**
   * The runs of a module of IR that can be asked about: none until LLVM has accepted this very
   * text.
   */
  public static List<Run> runsOf(View view) {
    return view.settled() && view.report().stoppedAt() == null && view.snapshot().mir() == null
        ? view.report().runs().stream().map(Results::run).toList()
        : List.of();
  }

  @SuppressWarnings("unchecked") // A query is only ever stored with its own reply.
  public synchronized <T> Reply<T> ask(View view, Asker asker, Query<T> query) {
    var inquiries = shelfOf(view).inquiries;
    var known = inquiries.get(query);
    if (known != null) {
      return known.reply == null ? new Reply<>(null, null) : (Reply<T>) known.reply;
    }
    for (var all = inquiries.entrySet().iterator(); all.hasNext(); ) {
      var each = all.next();
      var older = each.getValue();
      boolean superseded =
          older.reply == null && older.asker == asker && query.getClass().isInstance(each.getKey());
      if (superseded || inquiries.size() >= MOST_KEPT) {
        older.cancel();
        all.remove();
      }
    }
    var inquiry = new Inquiry(asker);
    inquiries.put(query, inquiry);
    CompletableFuture.delayedExecutor(PAUSE_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> start(view, query, inquiry));
    return new Reply<>(null, null);
  }

  /** For a document that has changed or was closed. */
  public synchronized void forget(String uri) {
    var shelf = shelves.remove(uri);
    if (shelf != null) {
      shelf.inquiries.values().forEach(Inquiry::cancel);
    }
  }

  @SuppressWarnings(
      "ReferenceEquality") // A new report, even an equal one, may be of rebuilt tools.
  private Shelf shelfOf(View view) {
    var shelf = shelves.get(view.uri());
    if (shelf == null
        || shelf.view.report() != view.report()
        || shelf.view.store() != view.store()) {
      forget(view.uri());
      shelf = new Shelf(view, new LinkedHashMap<>(MOST_KEPT, 1, true));
      shelves.put(view.uri(), shelf);
    }
    return shelf;
  }

  private synchronized void start(View view, Query<?> query, Inquiry inquiry) {
    var shelf = shelves.get(view.uri());
    if (shelf != null && shelf.inquiries.containsValue(inquiry)) {
      inquiry.work =
          engine.queue().submit(() -> Priority.OTHER_FILE, task -> run(view, query, inquiry, task));
    }
  }

  private boolean run(View view, Query<?> query, Inquiry inquiry, Task task) {
    Reply<?> reply;
    try {
      reply = new Reply<>(new Queries(engine, view.request(), view.store(), task).ask(query), null);
    } catch (CancellationException superseded) {
      return false;
    } catch (ToolException e) {
      reply = new Reply<>(null, String.valueOf(e.getMessage()));
    } catch (RuntimeException | VirtualMachineError fault) {
      listener.failed(fault);
      reply = new Reply<>(null, "irlens failed on this. The log has the details.");
    }
    synchronized (this) {
      inquiry.reply = reply;
    }
    listener.answered(query);
    return true;
  }
}
