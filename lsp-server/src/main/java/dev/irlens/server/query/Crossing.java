package dev.irlens.server.query;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.compare.FigureChange;
import dev.irlens.codegen.compare.Output;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Tells the middle end's differences from the back end's, by giving one side's IR to the other's
 * llc.
 */
record Crossing(Queries queries, Side base, Side own) {
  List<Comparison.Explained> explain() {
    var changes = FigureChange.between(base.output(), own.output());
    if (changes.isEmpty()) {
      return List.of();
    }
    var plain = withoutTrial().orElse(null);
    Function<FigureChange, Comparison.Origin> origin = plain == null ? byTrial() : change -> plain;
    return changes.stream()
        .map(change -> new Comparison.Explained(change, origin.apply(change)))
        .toList();
  }

  private Optional<Comparison.Origin> withoutTrial() {
    var theirs = base.run().target();
    var ours = own.run().target();
    if (!theirs.name().equals(ours.name())) {
      return Optional.of(Comparison.Origin.TARGET);
    }
    boolean sameTools = base.run().toolchain().equals(own.run().toolchain()) && base.isRepeatable();
    if (sameTools && theirs.arguments(List.of()).equals(ours.arguments(List.of()))) {
      boolean sameOpt = base.run().steps(base.snapshot()).equals(own.run().steps(own.snapshot()));
      return Optional.of(sameOpt ? Comparison.Origin.INPUT : Comparison.Origin.MIDDLE_END);
    }
    return Optional.empty();
  }

  private Function<FigureChange, Comparison.Origin> byTrial() {
    if (Arrays.equals(base.output().optimised(), own.output().optimised())) {
      return change -> Comparison.Origin.BACK_END;
    }
    var forward = base.output().recompiled(queries.job(own.run(), Scope.WHOLE)).success();
    if (forward.isPresent()) {
      return change -> judge(change, forward.get(), change.base(), change.value());
    }
    var backward =
        base.isRepeatable()
            ? own.output()
                .recompiled(queries.about(base.snapshot()).job(base.run(), Scope.WHOLE))
                .success()
            : Optional.<Output>empty();
    return change ->
        backward
            .map(crossed -> judge(change, crossed, change.value(), change.base()))
            .orElse(Comparison.Origin.UNKNOWN);
  }

  /**
   * Judges by the figure of one side's IR in the other's {@code llc}.
   *
   * @param ofIr the figure of the side whose IR it is
   * @param ofLlc that of the other
   */
  private static Comparison.Origin judge(
      FigureChange change, Output crossed, long ofIr, long ofLlc) {
    var value = crossed.figure(change.symbol(), change.figure());
    if (change.figure() == Figure.FRAME_BYTES || value.equals(OptionalLong.of(ofIr))) {
      return Comparison.Origin.MIDDLE_END;
    } else if (value.isEmpty()) {
      return Comparison.Origin.UNKNOWN;
    }
    return value.getAsLong() == ofLlc ? Comparison.Origin.BACK_END : Comparison.Origin.BOTH;
  }
}
