package dev.irlens.passes.failure;

import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What came of giving an extract to tools. */
public sealed interface Attempt<T> {
  /** They finished. */
  record Done<T>(T result) implements Attempt<T> {}

  /** One of them did not. */
  record Failed<T>(Failure failure) implements Attempt<T> {}

  static Attempt<Outcome> of(String tool, Outcome outcome) {
    return outcome.succeeded() ? new Done<>(outcome) : new Failed<>(Failure.read(tool, outcome));
  }

  /** Pipes a module through some runs of {@code opt}, each with more flags. */
  static Attempt<byte[]> opt(List<List<String>> steps, List<String> more, byte[] input, Llvm llvm) {
    var module = input;
    for (var step : steps) {
      var outcome = llvm.run("opt", Stream.concat(step.stream(), more.stream()).toList(), module);
      if (!outcome.succeeded()) {
        return new Failed<>(Failure.read("opt", outcome));
      }
      module = outcome.output();
    }
    return new Done<>(module);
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
