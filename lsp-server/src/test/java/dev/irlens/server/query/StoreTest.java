package dev.irlens.server.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.work.Priority;
import dev.irlens.server.work.Promise;
import dev.irlens.server.work.Task;
import dev.irlens.server.work.WorkQueue;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class StoreTest {
  private final WorkQueue queue = new WorkQueue(2);
  private final Store store = new Store();
  private final AtomicInteger computed = new AtomicInteger();

  /** An answer that starts with "timeout" does not last. */
  private record Question(String name) implements Query<String> {
    @Override
    public String answer(Queries queries) {
      throw new AssertionError("The tests bring the work.");
    }

    @Override
    public List<Path> files() {
      return List.of();
    }

    @Override
    public boolean lasts(String answer) {
      return !answer.startsWith("timeout");
    }
  }

  @Test
  void anAnswerIsKeptUntilItsFilesChange() {
    assertThat(Stream.of(1, 1, 2).map(stamp -> ask(stamp, task -> "answer").future().join()))
        .containsExactly("answer1", "answer1", "answer2");
  }

  @Test
  void failuresOfTheMachineAreNotKept() {
    assertThat(ask(1, task -> "timeout").future().join()).isEqualTo("timeout1");
    assertThatThrownBy(
            () ->
                ask(
                        1,
                        task -> {
                          throw new ToolException("no disk");
                        })
                    .future()
                    .join())
        .hasMessageContaining("no disk");
    assertThat(ask(1, task -> "answer").future().join()).isEqualTo("answer2");
  }

  @ParameterizedTest
  @CsvSource({"false, first1", "true, second1"})
  void aSecondAskerWaitsForTheFirstAndTakesOverIfThatIsCancelled(
      boolean cancelled, String expected) {
    var started = new CompletableFuture<Boolean>();
    var gate = new CompletableFuture<Boolean>();
    var first =
        ask(
            1,
            task -> {
              started.complete(true);
              gate.join();
              task.cancellation().check();
              return "first";
            });
    started.join();
    var second = ask(1, task -> "second");
    // Both cores are taken, so this runs only once the second asker waits.
    queue.submit(() -> Priority.ASKED, task -> true).future().join();
    if (cancelled) {
      first.cancel();
    }
    gate.complete(true);
    assertThat(second.future().join()).isEqualTo(expected);
  }

  private Promise<String> ask(long stamp, Function<Task, String> work) {
    var question = new Question("q");
    return queue.submit(
        () -> Priority.ASKED,
        task ->
            store.answer(
                new Store.Key(question, stamp),
                question,
                task,
                () -> work.apply(task) + computed.incrementAndGet()));
  }
}
