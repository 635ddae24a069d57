package dev.irlens.passes.failure;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs tools on an extract, leaving out one failing function after another until the rest gets
 * through.
 */
public final class Isolation<T> {
  private static final int MOST_FAILURES = 12;

  /**
   * A failure and its cause.
   *
   * @param function none if no single function shows it
   * @param input what failed
   */
  public record Culprit(Failure failure, @Nullable Name function, Extract input) {}

  /**
   * What the tools made of the functions that do not fail.
   *
   * @param result none if nothing got through
   * @param survivors the extract that the result is of
   */
  public record Result<T>(@Nullable T result, Extract survivors, List<Culprit> culprits) {
    /** Says so where the search gave up with functions left. */
    public List<Diagnostic> limit() {
      return result != null || culprits.size() < MOST_FAILURES
          ? List.of()
          : List.of(
              Diagnostic.of(
                  Code.LIMIT,
                  Severity.INFORMATION,
                  survivors.spanOf(null),
                  "irlens stopped after "
                      + MOST_FAILURES
                      + " functions had failed, so the others have no figures yet."));
    }
  }

  private final Function<Extract, Attempt<T>> tools;

  public Isolation(Function<Extract, Attempt<T>> tools) {
    this.tools = tools;
  }

  public Result<T> run(Extract extract) {
    var culprits = new ArrayList<Culprit>();
    var rest = extract;
    while (culprits.size() < MOST_FAILURES) {
      var attempt = tools.apply(rest);
      var failure = attempt.fault().orElse(null);
      if (failure == null) {
        return new Result<>(attempt.success().orElseThrow(), rest, culprits);
      } else if (!culprits.isEmpty()
          && failure
              .log()
              .matches("(?s).*(<stdin>:\\d+:\\d+: error|input module (is broken|cannot be)).*")) {
        // Leaving a function out made the module invalid, as a blockaddress into it does.
        break;
      }
      var function = blame(failure, rest);
      culprits.add(new Culprit(failure, function, rest));
      if (function == null) {
        break;
      }
      rest = rest.without(List.of(function));
    }
    return new Result<>(null, rest, culprits);
  }

  private @Nullable Name blame(Failure failure, Extract extract) {
    if (failure.kind() == Failure.Kind.USAGE) {
      return null;
    }
    var functions = extract.functions();
    var named =
        Optional.ofNullable(failure.symbol())
            .flatMap(extract::sourceOf)
            .filter(functions::contains);
    if (named.isPresent() || functions.isEmpty()) {
      return named.orElse(null);
    }
    // A tool that fails on nothing at all is at fault itself.
    return fails(extract.faithfulSlice(List.of()), failure)
        ? null
        : search(failure, extract, functions);
  }

  /** Halves the suspects, and then looks among the callees of the one that is left. */
  private @Nullable Name search(Failure failure, Extract extract, List<Name> suspects) {
    var rest = suspects;
    while (rest.size() > 1) {
      var half = rest.subList(0, rest.size() / 2);
      rest =
          fails(extract.faithfulSlice(half), failure)
              ? half
              : rest.subList(half.size(), rest.size());
    }
    var slice = extract.faithfulSlice(rest);
    if (!fails(slice, failure)) {
      return null;
    }
    var others = extract.without(rest);
    var callees = slice.functions().stream().filter(Predicate.not(rest::contains)).toList();
    return !callees.isEmpty() && fails(others.faithfulSlice(callees), failure)
        ? requireNonNullElse(search(failure, others, callees), rest.get(0))
        : rest.get(0);
  }

  private boolean fails(Extract extract, Failure original) {
    return tools.apply(extract).fault().filter(original::resembles).isPresent();
  }
}
