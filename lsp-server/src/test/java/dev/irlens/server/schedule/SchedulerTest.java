package dev.irlens.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Edit;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.query.Language;
import dev.irlens.server.settings.FindingSettings;
import dev.irlens.server.settings.Settings;
import dev.irlens.server.settings.SettingsException;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Races between versions, which latches decide. */
@Timeout(120)
class SchedulerTest implements Scheduler.Listener {
  private static final String FUNCTION = "define void @f() {\n  ret void\n}\n";

  private final BlockingQueue<String> published = new LinkedBlockingQueue<>();
  private final CompletableFuture<Thread> reached = new CompletableFuture<>();
  private final CompletableFuture<Boolean> gate = new CompletableFuture<>();
  private final List<Throwable> faults = new CopyOnWriteArrayList<>();

  /** Reading the settings is the first thing that the background work does. */
  private final class Stalling extends AbstractList<String> {
    private final RuntimeException fault;

    Stalling(RuntimeException fault) {
      this.fault = fault;
    }

    @Override
    public String get(int index) {
      throw new IndexOutOfBoundsException();
    }

    @Override
    public int size() {
      if (Thread.currentThread().getName().startsWith("work-")
          && reached.complete(Thread.currentThread())) {
        gate.join();
        throw fault;
      }
      return 0;
    }
  }

  static Stream<RuntimeException> endings() {
    return Stream.of(
        new IllegalStateException("a fault of the old version"),
        new SettingsException("a result of the old version"));
  }

  @ParameterizedTest
  @MethodSource("endings")
  void supersededWorkPublishesNeitherItsFaultNorItsResult(RuntimeException ending)
      throws InterruptedException {
    try (var engine = new Engine()) {
      var scheduler = new Scheduler(engine, this);
      var settings =
          new Settings(
              null,
              null,
              "bundled",
              null,
              new Stalling(ending),
              null,
              null,
              FindingSettings.NONE,
              null,
              null);
      scheduler.configure(settings, new Trust(true, List.of()), List.of());
      scheduler.open("a", null, Language.IR, 1, FUNCTION);
      var stalled = reached.join();
      scheduler.change("a", 2, List.of(snapshot -> Edit.insert(0, "@g = global i8 0\n")));
      while (!published.take().equals("2 idle []")) {
        assertThat(faults).isEmpty();
      }
      gate.complete(true);
      // A thread of the pool waits with a time limit only when it has no work.
      while (stalled.getState() != Thread.State.TIMED_WAITING) {
        Thread.onSpinWait();
      }
      assertThat(published).isEmpty();
      assertThat(faults).isEmpty();
    }
  }

  @Override
  public void publish(View view, List<Diagnostic> diagnostics, boolean idle) {
    published.add(view.version() + (idle ? " idle " : " working ") + diagnostics);
  }

  @Override
  public void reported() {}

  @Override
  public void failed(Throwable cause) {
    faults.add(cause);
  }
}
