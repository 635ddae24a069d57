package dev.irlens.codegen.spill;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.document.FunctionAttributes;
import java.util.List;
import java.util.Optional;

/** Compiles a function with each attribute that may help it, and keeps the first that does. */
final class Remedies {
  private Remedies() {}

  static Optional<Fix.SetAttribute> find(Resources before, Compilation compilation) {
    var job = compilation.job();
    var backend = job.target().backend();
    var function = requireNonNull(before.function());
    for (var remedy : backend.remedies(before, compilation)) {
      var changed =
          job.snapshot()
              .apply(FunctionAttributes.set(job.snapshot(), function, remedy.attribute()));
      var trial = job.on(job.extract().in(changed).slice(List.of(function)));
      var after =
          trial
              .compile(trial.extract().bytes(), trial.measuringFlags())
              .success()
              .map(trial::read)
              .stream()
              .flatMap(result -> result.resources(backend.measure(result)).stream())
              .filter(
                  each ->
                      each.symbol().equals(before.symbol())
                          && each.figures().keySet().equals(before.figures().keySet())
                          && each.spillWeight() < before.spillWeight())
              .findFirst();
      if (after.isPresent()) {
        return Optional.of(
            new Fix.SetAttribute(
                remedy.attribute(), "it " + effect(after.get()) + ", and " + remedy.promise()));
      }
    }
    return Optional.empty();
  }

  private static String effect(Resources after) {
    return after.spillWeight() == 0
        ? "does not spill"
        : after.figures().entrySet().stream()
            .filter(each -> each.getKey().cost() == Figure.Cost.SPILL && each.getValue() > 0)
            .map(each -> each.getValue() + " " + each.getKey().unit())
            .collect(joining(" and ", "has only ", ""));
  }
}
