package dev.irlens.server.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Latches decide every order here, and no test depends on time. */
@Timeout(60)
class WorkQueueTest {
  private final WorkQueue queue = new WorkQueue(1);
  private final CompletableFuture<Boolean> gate = new CompletableFuture<>();
  private final List<String> order = new CopyOnWriteArrayList<>();

  @Test
  void waitingWorkStartsByPriorityAndThenByAge() {
    hold(Priority.EDITED_FUNCTION);
    var all =
        List.of(
            note(Priority.GUESS, "guess"),
            note(Priority.OTHER_FILE, "other"),
            note(Priority.ASKED, "asked"),
            note(Priority.EDITED_FILE, "file"),
            note(Priority.ASKED, "asked later"));
    assertThat(all).noneMatch(Promise::hasStarted);
    gate.complete(true);
    all.forEach(each -> each.future().join());
    assertThat(order).containsExactly("asked", "asked later", "file", "other", "guess");
  }

  @Test
  void urgentWorkDoesNotWaitForWorkThatHasLostTheFocus() {
    var priority = new AtomicReference<>(Priority.EDITED_FILE);
    var started = new CompletableFuture<Boolean>();
    queue.submit(priority::get, task -> started.complete(true) && gate.join());
    started.join();
    priority.set(Priority.OTHER_FILE);
    var equal = note(Priority.OTHER_FILE, "other");
    note(Priority.EDITED_FILE, "file").future().join();
    assertThat(order).containsExactly("file");
    gate.complete(true);
    equal.future().join();
  }

  @Test
  void cancelledWorkNeverStartsAndTakesItsPartsWithIt() {
    var part = new CompletableFuture<Promise<Boolean>>();
    var parent =
        queue.submit(
            () -> Priority.ASKED,
            task -> part.complete(task.fork(own -> order.add("part"))) && gate.join());
    part.join();
    var waiting = note(Priority.ASKED, "waiting");
    waiting.cancel();
    parent.cancel();
    gate.complete(true);
    note(Priority.OTHER_FILE, "last").future().join();
    assertThat(order).containsExactly("last");
    assertThat(List.of(waiting.future(), part.join().future()))
        .allMatch(CompletableFuture::isCancelled);
  }

  @Test
  void aTaskDoesItsOwnPartsWhenNoCoreIsFree() {
    var sums =
        queue.submit(
            () -> Priority.ASKED,
            task ->
                task.each(
                    List.of(1, 2), (part, i) -> part.each(List.of(10, 20), (inner, j) -> i + j)));
    assertThat(sums.future().join()).containsExactly(List.of(11, 21), List.of(12, 22));
  }

  @Test
  void aTaskThatWaitsGivesUpItsTurnAndLendsItsPriority() {
    var answer = new CompletableFuture<String>();
    var worker = new CompletableFuture<Task>();
    queue.submit(
        () -> Priority.GUESS,
        task -> worker.complete(task) && gate.join() && answer.complete(task.priority().name()));
    var guess = worker.join();
    var waiting = new CompletableFuture<Boolean>();
    var asker =
        queue.submit(
            () -> Priority.ASKED, task -> waiting.complete(true) ? task.await(answer, guess) : "");
    waiting.join();
    while (guess.priority() == Priority.GUESS) {
      Thread.onSpinWait();
    }
    gate.complete(true);
    assertThat(asker.future().join()).isEqualTo("ASKED");
  }

  @Test
  void aGuessLeavesAnEditorACore() {
    var two = new WorkQueue(2);
    two.keepACoreFree();
    var guess = new CompletableFuture<Promise<Boolean>>();
    two.submit(
        () -> Priority.EDITED_FILE,
        task -> guess.complete(task.guess(own -> order.add("guess"))) && gate.join());
    guess.join();
    two.submit(() -> Priority.OTHER_FILE, task -> order.add("other")).future().join();
    assertThat(guess.join().hasStarted()).isFalse();
    gate.complete(true);
  }

  private void hold(Priority priority) {
    var started = new CompletableFuture<Boolean>();
    queue.submit(() -> priority, task -> started.complete(true) && gate.join());
    started.join();
  }

  private Promise<Boolean> note(Priority priority, String name) {
    return queue.submit(() -> priority, task -> order.add(name));
  }
}
