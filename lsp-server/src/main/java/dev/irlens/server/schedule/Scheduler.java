package dev.irlens.server.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.analysis.Analysis;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Owns the threads of the server.
 *
 * <p>The caller's thread applies edits, which only splits the text. One thread checks the model of
 * the newest version and skips those before it. After a pause that follows the last measured cost,
 * the edited function runs as a slice on the quick pool, and then the whole module on the slow one,
 * which leaves a core free for the next slice. An edit that LLVM could notice cancels both. Every
 * result is published under its document's monitor, and only while its work is still the
 * document's.
 */
public final class Scheduler {
  /** A module that takes less is not worth a slice. */
  private static final long QUICK_MILLIS = 250;

  private static final long SHORTEST_PAUSE = 20;
  private static final long LONGEST_SLICE_PAUSE = 200;
  private static final long LONGEST_PAUSE = 1500;
  private static final long TYPING_PAUSE = 300;

  /** While the user types, only so many findings near the edit are sent. */
  private static final int MOST_WHILE_TYPING = 100;

  /** Hears of new findings. */
  public interface Listener {
    /** With {@code idle} these are the version's final diagnostics. */
    void publish(View view, List<Diagnostic> diagnostics, boolean idle);

    /** LLVM has answered, so figures and frames may have changed. */
    void reported();

    void failed(Throwable cause);
  }

  private final Engine engine;
  private final Listener listener;
  private final Map<String, Document> documents = new ConcurrentHashMap<>();
  private final ExecutorService modelThread =
      Executors.newSingleThreadExecutor(Processes.daemons("model-%d"));
  private final ExecutorService quick =
      Executors.newFixedThreadPool(2, Processes.daemons("quick-%d"));
  private final ExecutorService slow =
      Executors.newFixedThreadPool(
          Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
          Processes.daemons("slow-%d"));
  private final AtomicLong fileChanges = new AtomicLong();
  private final Watcher watcher = new Watcher(this::fileChanged);
  private volatile Configuration configuration =
      new Configuration(Settings.NONE, new Trust(false, List.of()), List.of());

  public Scheduler(Engine engine, Listener listener) {
    this.engine = engine;
    this.listener = listener;
    engine.processes().keepSpares();
  }

  /** Files in the trusted folders are trusted even where the workspace is not. */
  public void configure(Settings settings, Trust trust, List<Path> trustedFolders) {
    var next = new Configuration(settings, trust, trustedFolders);
    if (!next.equals(configuration)) {
      configuration = next;
      refresh();
    }
  }

  /** Runs LLVM again on every document. */
  public void refresh() {
    for (var document : documents.values()) {
      synchronized (document) {
        document.invalidate();
        document.model = null;
      }
      modelThread.execute(() -> checkModel(document));
    }
  }

  public void open(String uri, @Nullable Path file, int version, String text) {
    if (text.length() > ModelStage.LARGEST_TEXT) {
      refuse(uri, version, ModelStage.tooLarge());
      return;
    }
    try {
      open(new Document(uri, file, version, text));
    } catch (OutOfMemoryError e) {
      refuse(uri, version, ModelStage.outOfMemory());
    }
  }

  /** Holds no text for a document, and shows why until it is opened again. */
  public void refuse(String uri, int version, Diagnostic reason) {
    var document = new Document(uri, null, version, "");
    document.refusal = reason;
    open(document);
  }

  private void open(Document document) {
    close(document.uri);
    documents.put(document.uri, document);
    var first = document.snapshot;
    // A large file is parsed aside, so that typing in the others does not wait for it.
    (document.wholeMillis > QUICK_MILLIS ? quick : modelThread)
        .execute(
            () ->
                guarded(
                    document,
                    () -> {
                      first.parseAll();
                      modelThread.execute(() -> checkModel(document));
                    }));
  }

  /** Applies edits, each of which is worked out on the text that those before it leave. */
  public void change(String uri, int version, List<Function<Snapshot, Edit>> edits) {
    var document = documents.get(uri);
    if (document != null) {
      synchronized (document) {
        document.version = version;
        document.model = null;
        edits.stream()
            .filter(any -> document.refusal == null)
            .forEach(edit -> document.apply(edit.apply(document.snapshot)));
      }
      modelThread.execute(() -> checkModel(document));
    }
  }

  public void close(String uri) {
    var document = documents.remove(uri);
    if (document != null) {
      synchronized (document) {
        document.closed = true;
        document.invalidate();
      }
    }
  }

  public Optional<View> view(String uri) {
    return Optional.ofNullable(documents.get(uri)).map(this::view);
  }

  public List<View> views() {
    return documents.values().stream().map(this::view).toList();
  }

  private View view(Document document) {
    var current = configuration;
    var trust = current.trustIn(document.file);
    synchronized (document) {
      var request =
          new Request(
              document.snapshot,
              document.file,
              Settings.NONE,
              current.settings(),
              trust,
              Stage.CODEGEN);
      return new View(
          document.uri,
          document.version,
          request,
          document.history,
          document.report,
          document.earlier,
          !document.stale);
    }
  }

  private void checkModel(Document document) {
    View view;
    synchronized (document) {
      if (document.closed || document.model != null) {
        return;
      }
      view = view(document);
    }
    guarded(
        document,
        () -> {
          var refusal = document.refusal;
          var model = refusal != null ? List.of(refusal) : ModelStage.run(view.snapshot());
          synchronized (document) {
            if (document.closed
                || document.version != view.version()
                || !document.snapshot.equals(view.snapshot())) {
              return;
            }
            document.model = model;
            publish(document, false);
            if (document.stale && document.work == null) {
              start(document, new Document.Work(view(document).request(), model));
            }
          }
        });
  }

  private void start(Document document, Document.Work work) {
    document.work = work;
    var toolchain = document.report.toolchain();
    var snapshot = work.request.snapshot();
    var edited =
        document.lastEdit < 0
            ? null
            : snapshot
                .functionAt(Math.min(document.lastEdit, snapshot.text().length()))
                .filter(part -> part.name() != null)
                .orElse(null);
    if (Diagnostic.anyError(work.model)) {
      later(
          document,
          work,
          document.lastEdit < 0
              ? 0
              : document.wholeMillis > QUICK_MILLIS ? TYPING_PAUSE : SHORTEST_PAUSE,
          document.wholeMillis > QUICK_MILLIS ? slow : quick,
          () -> whole(document, work));
    } else if (edited != null
        && toolchain != null
        && document.wholeMillis > QUICK_MILLIS
        && edited.section().length() < snapshot.text().length() / 2) {
      later(
          document,
          work,
          // Keys come further apart than the shortest pause, so a cheap slice gains nothing by it.
          Math.min(document.sliceMillis / 32, LONGEST_SLICE_PAUSE),
          quick,
          () -> slice(document, work, edited, toolchain));
    } else {
      scheduleWhole(
          document,
          work,
          document.lastEdit < 0 ? 0 : pause(document.wholeMillis / 4, LONGEST_PAUSE));
    }
  }

  private void slice(Document document, Document.Work work, Part function, Toolchain toolchain) {
    long start = System.nanoTime();
    var result =
        new Analysis(engine, work.request, work.cancellation)
            .slice(requireNonNull(function.name()), toolchain);
    synchronized (document) {
      if (work.equals(document.work)) {
        document.sliceMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        var moved = document.snapshot.function(requireNonNull(function.name()));
        if (result.isPresent() && moved.isPresent()) {
          document.earlier = document.settledResources;
          document.report = document.report.refreshed(moved.get(), work.move(result.get()));
          publish(document, false);
          listener.reported();
        }
        scheduleWhole(
            document, work, result.isEmpty() ? 0 : pause(document.wholeMillis / 4, LONGEST_PAUSE));
      }
    }
  }

  private void scheduleWhole(Document document, Document.Work work, long pause) {
    later(
        document,
        work,
        pause,
        document.wholeMillis > QUICK_MILLIS ? slow : quick,
        () -> whole(document, work));
  }

  private void whole(Document document, Document.Work work) {
    long start = System.nanoTime();
    var analysis = new Analysis(engine, work.request, work.cancellation);
    var report = analysis.whole(work.model, stage -> {});
    analysis.dependencies(report).forEach(watcher::watch);
    synchronized (document) {
      if (work.equals(document.work)) {
        if (!Diagnostic.anyError(work.model) && !Diagnostic.anyError(report.diagnostics())) {
          document.wholeMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
        document.settle(work.move(report).keeping(document.report, work.model));
        publish(document, true);
        listener.reported();
      }
    }
  }

  /**
   * Sends all findings once the document is settled and the user has paused, and otherwise the
   * nearest.
   */
  private void publish(Document document, boolean paused) {
    var model = document.model;
    if (model == null || document.closed) {
      return;
    }
    int count = model.size() + document.report.diagnostics().size();
    boolean complete = !document.stale && (paused || count <= MOST_WHILE_TYPING);
    listener.publish(
        view(document),
        complete
            ? document.report.with(model)
            : document.report.nearest(model, document.lastEdit, MOST_WHILE_TYPING),
        complete);
    if (!document.stale && !complete) {
      int version = document.version;
      CompletableFuture.delayedExecutor(TYPING_PAUSE, TimeUnit.MILLISECONDS, modelThread)
          .execute(
              () -> {
                synchronized (document) {
                  if (document.version == version) {
                    publish(document, true);
                  }
                }
              });
    }
  }

  private void later(
      Document document, Document.Work work, long millis, Executor pool, Runnable task) {
    CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, pool)
        .execute(
            () -> {
              if (!work.cancellation.isCancelled()) {
                guarded(document, task);
              }
            });
  }

  /** A fault of irlens itself ends the work on one version, and says so there. */
  private void guarded(Document document, Runnable task) {
    try {
      task.run();
    } catch (CancellationException superseded) {
      // The newer version has work of its own.
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
      listener.failed(fault);
      synchronized (document) {
        document.invalidate();
        if (fault instanceof OutOfMemoryError && document.model == null) {
          document.refusal = ModelStage.outOfMemory();
          document.snapshot = Snapshot.of("");
        }
        document.model = requireNonNullElse(document.model, List.of());
        document.settle(Report.of(null, List.of(ModelStage.failure(fault))));
        publish(document, true);
      }
    }
  }

  /** A linker writes for a while, so only the last of a burst of changes counts. */
  private void fileChanged() {
    long change = fileChanges.incrementAndGet();
    CompletableFuture.delayedExecutor(TYPING_PAUSE, TimeUnit.MILLISECONDS, modelThread)
        .execute(
            () -> {
              if (change == fileChanges.get()) {
                refresh();
              }
            });
  }

  private static long pause(long wanted, long longest) {
    return Math.max(SHORTEST_PAUSE, Math.min(longest, wanted));
  }
}
