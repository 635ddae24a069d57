package dev.irlens.passes.transform;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What {@code opt} is to do.
 *
 * @param passes as {@code -passes} takes them, or {@code none}
 * @param flags a target, plugins and the like
 */
public record Pipeline(String passes, List<String> flags) {
  public static final String NONE = "none";
  public static final String DEFAULT = "default<O2>";

  private static final String LOWER_COROUTINES = "coro-early,cgscc(coro-split),coro-cleanup";

  public Pipeline withFlags(List<String> more) {
    return new Pipeline(passes, Stream.concat(flags.stream(), more.stream()).distinct().toList());
  }

  /**
   * Whether it is one of LLVM's full pipelines, which lower coroutines and clean up after
   * themselves.
   */
  public boolean isStandard() {
    return passes.matches("default<O[0-3sz]>");
  }

  /** Whether it has a pass that opens a viewer, or a file whose name the module chooses. */
  public boolean reachesOutside() {
    return Pattern.compile("(?<![\\w-])(?:dot-|view-|insert-gcov-profiling|profile-filename)")
        .matcher(passes)
        .find();
  }

  /** The arguments of {@code opt}, or none if it has nothing to do. */
  public Optional<List<String>> arguments(Snapshot snapshot) {
    return passes.equals(NONE) ? lowering(snapshot) : Optional.of(running(passes));
  }

  /**
   * The arguments of each run of {@code opt} before {@code llc}, which cannot take a coroutine that
   * is not split.
   */
  public List<List<String>> steps(Snapshot snapshot) {
    var after =
        isStandard() || passes.equals(NONE) ? Optional.<List<String>>empty() : lowering(snapshot);
    return Stream.concat(arguments(snapshot).stream(), after.stream()).toList();
  }

  /** Runs all steps, and gives the input of {@code llc}. */
  public Attempt<byte[]> prepare(Snapshot snapshot, byte[] input, Llvm llvm) {
    Attempt<byte[]> module = new Attempt.Done<>(input);
    for (var step : steps(snapshot)) {
      module =
          module
              .then(bytes -> opt(step, List.of(), bytes, llvm))
              .then(outcome -> new Attempt.Done<>(outcome.output()));
    }
    return module;
  }

  public static Attempt<Outcome> opt(
      List<String> arguments, List<String> more, byte[] input, Llvm llvm) {
    return Attempt.of(
        "opt", llvm.run("opt", Stream.concat(arguments.stream(), more.stream()).toList(), input));
  }

  private Optional<List<String>> lowering(Snapshot snapshot) {
    return Coroutines.usedIn(snapshot) ? Optional.of(running(LOWER_COROUTINES)) : Optional.empty();
  }

  private List<String> running(String pipeline) {
    return Stream.concat(flags.stream(), Stream.of("-passes=" + pipeline)).toList();
  }
}
