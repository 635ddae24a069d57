package dev.irlens.server.schedule;

import com.google.common.base.Stopwatch;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.UseGraph;
import dev.irlens.model.ir.Name;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.query.Advising;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.Reports;
import dev.irlens.server.work.Priority;
import dev.irlens.server.work.Task;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings what is known of a document up to date. After a pause that follows the last measured cost,
 * the edited function runs as a slice, and then the whole module. Advice on GPU kernels follows
 * each after another pause. A result is taken under the document's monitor, and only while its work
 * is still the document's.
 */
final class Background {
  /** A module that takes less is not worth a slice. */
  static final long QUICK_MILLIS = 250;

  static final long TYPING_PAUSE = 300;
  private static final long SHORTEST_PAUSE = 20;
  private static final long LONGEST_SLICE_PAUSE = 200;
  private static final long LONGEST_PAUSE = 1000;

  /** Past this many, looking up their sizes costs more than a slice could save. */
  private static final int MOST_SLICE_ROOTS = 64;

  /** Hears of the outcome, under the document's monitor. */
  interface Listener {
    void learned(Document document);

    /** The work is given up, and the document needs new. */
    void outdated(Document document);

    void failed(Document document, Throwable fault);
  }

  /** Shows the figures of some functions before the findings on them are complete. */
  private class FiguresFirst implements Reports.Observer {
    private final Document document;
    private final Work work;
    private final Predicate<Name> wanted;

    FiguresFirst(Document document, Work work, Predicate<Name> wanted) {
      this.document = document;
      this.work = work;
      this.wanted = wanted;
    }

    @Override
    public boolean awaitsFigures() {
      return true;
    }

    @Override
    public void measures(Results figures) {
      ifCurrent(
          document,
          work,
          () -> {
            document.earlierFigures = document.settledFigures;
            document.known = document.known.withFigures(figures.about(wanted));
            listener.learned(document);
          });
    }
  }

  private final Engine engine;
  private final Watcher watcher;
  private final Listener listener;

  /** The document that was last edited or opened. */
  private volatile @Nullable String focus;

  Background(Engine engine, Watcher watcher, Listener listener) {
    this.engine = engine;
    this.watcher = watcher;
    this.listener = listener;
  }

  void focusOn(Document document) {
    focus = document.uri;
  }

  /** The given priority while the document has the focus. */
  Supplier<Priority> priority(Document document, Priority inFocus) {
    var uri = document.uri;
    return () -> uri.equals(focus) ? inFocus : Priority.OTHER_FILE;
  }

  /** The caller holds the document's monitor. */
  void start(Document document, Work work) {
    document.work = work;
    boolean costly = document.wholeMillis > QUICK_MILLIS;
    if (document.lastEdit < 0) {
      scheduleWhole(document, work, 0);
      return;
    } else if (!work.isOfSoundText()) {
      scheduleWhole(document, work, costly ? TYPING_PAUSE : SHORTEST_PAUSE);
      return;
    }
    var snapshot = work.request.snapshot();
    var edited =
        snapshot.functionAt(Math.min(document.lastEdit, snapshot.text().length())).map(Part::name);
    var known = document.known;
    if (costly && edited.isPresent() && snapshot.mir() == null) {
      // Keys come further apart than the shortest pause, so a cheap slice gains nothing by it.
      long pause = Math.min(document.sliceMillis / 32, LONGEST_SLICE_PAUSE);
      schedule(
          document,
          work,
          pause,
          Priority.EDITED_FUNCTION,
          queries -> slice(document, work, queries, edited.get(), known));
    } else {
      scheduleWhole(document, work, pauseBeforeWhole(document));
    }
  }

  private void slice(Document document, Work work, Queries queries, Name function, Known known) {
    var clock = Stopwatch.createStarted();
    var snapshot = queries.snapshot();
    var toolchain = known.report().toolchain();
    var uses = known.uses() == null ? null : known.uses().updated(snapshot, known.changed());
    var company = uses == null ? null : uses.companyOf(function);
    if (toolchain == null || company == null || !isWorthASlice(company, snapshot)) {
      ifCurrent(document, work, () -> scheduleWhole(document, work, pauseBeforeWhole(document)));
      return;
    }
    var results =
        Reports.slice(
            queries,
            company.roots(),
            toolchain,
            known.report().names(),
            new FiguresFirst(document, work, company.covered()::contains));
    ifCurrent(
        document,
        work,
        () -> {
          document.sliceMillis = clock.elapsed().toMillis();
          if (results.isEmpty()) {
            scheduleWhole(document, work, 0);
            return;
          }
          Consumer<List<Results>> publish =
              runs -> {
                var found = new Known(Report.NONE.withFindings(List.of(), runs), uses, Set.of());
                document.earlierFigures = document.settledFigures;
                document.known =
                    document.known.refreshed(
                        work.in(document.snapshot, found), company.covered(), document.snapshot);
                listener.learned(document);
              };
          publish.accept(results.get());
          if (!Advising.isWanted(results.get())) {
            scheduleWhole(document, work, pauseBeforeWhole(document));
            return;
          }
          var advising = new Advising(company.roots(), known.report().names());
          advise(
              document,
              work,
              TYPING_PAUSE,
              later -> advising.of(later, results.get()),
              advised -> {
                publish.accept(advised);
                scheduleWhole(document, work, pauseBeforeWhole(document));
              });
        });
  }

  /** Works advice out after a pause, and hands it over under the document's monitor. */
  private <T> void advise(
      Document document, Work work, long pause, Function<Queries, T> advice, Consumer<T> then) {
    schedule(
        document,
        work,
        pause,
        Priority.EDITED_FILE,
        queries -> {
          var found = advice.apply(queries);
          ifCurrent(document, work, () -> then.accept(found));
        });
  }

  private static boolean isWorthASlice(UseGraph.Company company, Snapshot snapshot) {
    if (company.roots().isEmpty() || company.roots().size() > MOST_SLICE_ROOTS) {
      return false;
    }
    long length = 0;
    for (var name : company.covered()) {
      length += snapshot.function(name).map(part -> part.section().length()).orElse(0);
    }
    return length < snapshot.text().length() / 2;
  }

  private void scheduleWhole(Document document, Work work, long pause) {
    var inFocus =
        document.wholeMillis > QUICK_MILLIS ? Priority.EDITED_FILE : Priority.EDITED_FUNCTION;
    schedule(document, work, pause, inFocus, queries -> whole(document, work, queries));
  }

  private void whole(Document document, Work work, Queries queries) {
    var started = Instant.now();
    var clock = Stopwatch.createStarted();
    var observer =
        new FiguresFirst(document, work, any -> true) {
          @Override
          public void foresees(List<Diagnostic> warnings) {
            ifCurrent(document, work, () -> foresee(document, work, warnings));
          }

          @Override
          public void drafts(Report report) {
            var found = Known.of(report, queries.snapshot());
            ifCurrent(document, work, () -> draft(document, work, found));
          }
        };
    var report = Reports.whole(queries, null, observer).report();
    watcher.watchInputs(work.request, report, started);
    var found = Known.of(report, queries.snapshot());
    ifCurrent(
        document,
        work,
        () -> {
          if (report.stoppedAt() == null && !Diagnostic.anyError(report.diagnostics())) {
            document.wholeMillis = clock.elapsed().toMillis();
          }
          if (!Advising.isWanted(report.runs())) {
            settle(document, work, found);
            return;
          }
          document.earlierFigures = document.settledFigures;
          document.known = work.in(document.snapshot, found).withAdviceOf(document.known);
          listener.learned(document);
          // After long work, typing has paused already.
          boolean paused = document.lastEdit < 0 || clock.elapsed().toMillis() > TYPING_PAUSE;
          advise(
              document,
              work,
              paused ? 0 : TYPING_PAUSE,
              later -> new Known(Advising.ofWhole(later, report), found.uses(), found.changed()),
              advised -> settle(document, work, advised));
        });
  }

  private void draft(Document document, Work work, Known found) {
    document.known = work.in(document.snapshot, found).keeping(document.known);
    listener.learned(document);
  }

  private void settle(Document document, Work work, Known found) {
    var moved = work.in(document.snapshot, found);
    if (moved.hasAllOf(found)) {
      document.settle(moved.keeping(document.known));
      listener.learned(document);
    } else {
      listener.outdated(document);
    }
  }

  private void foresee(Document document, Work work, List<Diagnostic> warnings) {
    if (document.snapshot.equals(work.request.snapshot())) {
      document.known = document.known.foreseeing(warnings);
      listener.learned(document);
    }
  }

  private void schedule(
      Document document, Work work, long pause, Priority inFocus, Consumer<Queries> step) {
    Function<Task, Boolean> guarded =
        task -> {
          try {
            step.accept(new Queries(engine, work.request, work.store, task));
          } catch (CancellationException superseded) {
            // The newer version has work of its own.
          } catch (RuntimeException | VirtualMachineError | LinkageError fault) {
            ifCurrent(document, work, () -> listener.failed(document, fault));
          }
          return true;
        };
    Runnable submit =
        () -> work.continueWith(engine.queue().submit(priority(document, inFocus), guarded));
    CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> ifCurrent(document, work, submit));
  }

  private static void ifCurrent(Document document, Work work, Runnable action) {
    synchronized (document) {
      if (work.equals(document.work)) {
        action.run();
      }
    }
  }

  private static long pauseBeforeWhole(Document document) {
    return Math.max(SHORTEST_PAUSE, Math.min(LONGEST_PAUSE, document.wholeMillis / 4));
  }
}
