package dev.irlens.server.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.query.Language;
import dev.irlens.server.settings.Settings;
import dev.irlens.server.work.Priority;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the open documents, and publishes what is known of each.
 *
 * <p>The caller's thread applies edits, which only splits the text. One thread checks the model of
 * the newest version and skips those before it. All that runs LLVM goes through the engine's queue,
 * as {@link Background} describes. Everything is published under its document's monitor.
 */
public final class Scheduler {
  /** While the user types, only so many findings near the edit are sent. */
  private static final int MOST_WHILE_TYPING = 100;

  private enum Typing {
    MAY_GO_ON,
    PAUSED
  }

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
  private final AtomicLong fileChanges = new AtomicLong();
  private final Watcher watcher = new Watcher(this::fileChanged);
  private final Background background;
  private final Rest rest;
  private volatile Configuration configuration =
      new Configuration(Settings.NONE, new Trust(false, List.of()), List.of());

  public Scheduler(Engine engine, Listener listener) {
    this.engine = engine;
    this.listener = listener;
    background = new Background(engine, watcher, new Outcomes());
    rest = new Rest(engine.processes(), documents::isEmpty);
    engine.processes().keepSpares();
    engine.queue().keepACoreFree();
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
        document.known = document.known.emptied();
        document.findings = view(document).request().findings();
        restart(document);
      }
    }
  }

  /** Runs LLVM again on a document if the machine may have been at fault the last time. */
  public void retry(String uri) {
    var document = documents.get(uri);
    if (document == null) {
      return;
    }
    synchronized (document) {
      boolean troubled =
          document.known.report().diagnostics().stream()
              .anyMatch(
                  each ->
                      each.isError()
                          && (each.code() == Code.TOOLCHAIN || each.code() == Code.LIMIT));
      if (troubled && !document.stale) {
        restart(document);
      }
    }
  }

  public void open(String uri, @Nullable Path file, Language language, int version, String text) {
    var refusal = language.tooLarge(text);
    if (refusal.isPresent()) {
      refuse(uri, version, refusal.get());
      return;
    }
    try {
      open(new Document(uri, file, language, version, text));
    } catch (OutOfMemoryError e) {
      refuse(uri, version, ModelStage.outOfMemory());
    }
  }

  /** Holds no text for a document, and shows why until it is opened again. */
  public void refuse(String uri, int version, Diagnostic reason) {
    var document = new Document(uri, null, Language.IR, version, "");
    document.refusal = reason;
    open(document);
  }

  private void open(Document document) {
    close(document.uri);
    document.findings = view(document).request().findings();
    documents.put(document.uri, document);
    background.focusOn(document);
    if (document.wholeMillis <= Background.QUICK_MILLIS) {
      modelThread.execute(() -> checkModel(document));
      return;
    }
    // A large file is parsed aside, so that typing in the others does not wait for it.
    var first = document.snapshot;
    engine
        .queue()
        .submit(
            background.priority(document, Priority.EDITED_FILE),
            task -> {
              guarded(document, first, first::parseAll);
              modelThread.execute(() -> checkModel(document));
              return true;
            });
  }

  /** Applies edits, each of which is worked out on the text that those before it leave. */
  public void change(String uri, int version, List<Function<Snapshot, Edit>> edits) {
    var document = documents.get(uri);
    if (document != null) {
      synchronized (document) {
        document.version = version;
        if (document.refusal == null) {
          document.apply(edits);
        }
        document.model = null;
      }
      background.focusOn(document);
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
      rest.afterClosing();
    }
  }

  public Optional<View> view(String uri) {
    return Optional.ofNullable(documents.get(uri)).map(this::view);
  }

  /** For a text that is no open document, with the settings and the trust that it would have. */
  public Request request(@Nullable Path file, Snapshot snapshot) {
    var current = configuration;
    return new Request(
        snapshot, file, Settings.NONE, current.settings(), current.trustIn(file), Stage.CODEGEN);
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
          document.store,
          document.known.report(),
          document.earlierFigures,
          !document.stale,
          document.findings);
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
        view.snapshot(),
        () -> {
          var refusal = document.refusal;
          takeModel(
              document,
              view,
              refusal != null
                  ? List.of(refusal)
                  : Language.of(view.snapshot()).model(view.snapshot()));
        });
  }

  private void takeModel(Document document, View checked, List<Diagnostic> model) {
    synchronized (document) {
      if (document.closed
          || document.version != checked.version()
          || !document.snapshot.equals(checked.snapshot())) {
        return;
      }
      document.model = model;
      // Blanks alone can break a text for the model, or mend it.
      boolean wasSound =
          document.work == null
              ? document.known.report().stoppedAt() != Stage.MODEL
              : document.work.isOfSoundText();
      if (!wasSound || Diagnostic.anyError(model)) {
        document.invalidate();
      }
      publish(document, Typing.MAY_GO_ON);
      if (document.stale && document.work == null) {
        background.start(document, new Work(view(document).request(), document.store, model));
      }
    }
  }

  /** The caller holds the document's monitor. */
  private void restart(Document document) {
    document.invalidate();
    document.model = null;
    modelThread.execute(() -> checkModel(document));
  }

  /**
   * Sends all findings once the document is settled and the user has paused, and otherwise the
   * nearest.
   */
  private void publish(Document document, Typing typing) {
    var model = document.model;
    if (model == null || document.closed) {
      return;
    }
    int count = model.size() + document.known.report().diagnostics().size();
    boolean complete = !document.stale && (typing == Typing.PAUSED || count <= MOST_WHILE_TYPING);
    var view = view(document);
    var report = view.report();
    var selection = view.selection();
    listener.publish(
        view,
        complete
            ? report.with(model, selection)
            : report.nearest(model, selection, document.lastEdit, MOST_WHILE_TYPING),
        complete);
    if (!document.stale && !complete) {
      int version = document.version;
      CompletableFuture.delayedExecutor(Background.TYPING_PAUSE, TimeUnit.MILLISECONDS, modelThread)
          .execute(
              () -> {
                synchronized (document) {
                  if (document.version == version) {
                    publish(document, Typing.PAUSED);
                  }
                }
              });
    }
  }

  /** Does work on one version of the text. */
  private void guarded(Document document, Snapshot snapshot, Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
      synchronized (document) {
        if (document.snapshot.equals(snapshot)) {
          giveUp(document, fault);
        }
      }
    }
  }

  /** A fault of irlens itself ends the work on one version, and says so there. */
  private void giveUp(Document document, Throwable fault) {
    listener.failed(fault);
    document.invalidate();
    if (fault instanceof OutOfMemoryError && document.model == null) {
      document.refusal = ModelStage.outOfMemory();
      document.snapshot = Snapshot.of("");
      document.history = History.of(document.snapshot);
    }
    document.model = requireNonNullElse(document.model, List.of());
    document.settle(new Known(Report.of(null, List.of(ModelStage.failure(fault))), null, Set.of()));
    publish(document, Typing.PAUSED);
  }

  /** A linker writes for a while, so only the last of a burst of changes counts. */
  private void fileChanged() {
    long change = fileChanges.incrementAndGet();
    CompletableFuture.delayedExecutor(Background.TYPING_PAUSE, TimeUnit.MILLISECONDS, modelThread)
        .execute(
            () -> {
              if (change == fileChanges.get()) {
                refresh();
              }
            });
  }

  private final class Outcomes implements Background.Listener {
    @Override
    public void learned(Document document) {
      publish(document, Typing.PAUSED);
      listener.reported();
    }

    @Override
    public void outdated(Document document) {
      restart(document);
    }

    @Override
    public void failed(Document document, Throwable fault) {
      giveUp(document, fault);
    }
  }
}
