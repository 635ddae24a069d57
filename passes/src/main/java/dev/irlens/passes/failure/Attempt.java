package dev.irlens.passes.failure;

import dev.irlens.passes.tool.Outcome;
import java.util.Optional;
import java.util.function.Function;

/** What came of giving an extract to tools. */
public sealed interface Attempt<T> {
  /** They finished. */
  record Done<T>(T result) implements Attempt<T> {}

  /** One of them did not. */
  record Failed<T>(Failure failure) implements Attempt<T> {}

  static Attempt<Outcome> of(String tool, Outcome outcome) {
    return outcome.succeeded() ? new Done<>(outcome) : new Failed<>(Failure.read(tool, outcome));
  }

  default <U> Attempt<U> then(Function<T, Attempt<U>> next) {
    return this instanceof Done<T> done
        ? next.apply(done.result)
        : new Failed<>(((Failed<T>) this).failure);
  }

  default Optional<T> success() {
    return this instanceof Done<T> done ? Optional.of(done.result) : Optional.empty();
  }

  default Optional<Failure> fault() {
    return this instanceof Failed<T> failed ? Optional.of(failed.failure) : Optional.empty();
  }
}
