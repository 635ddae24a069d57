package dev.irlens.codegen.compare;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.blame.Omissions;
import dev.irlens.passes.blame.Pass;
import dev.irlens.passes.blame.ToolFlags;
import dev.irlens.passes.tool.Llvm;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Compiles an extract without some passes, for one figure.
 *
 * @param usual what {@code opt} makes of it with all of them
 */
record Omitting(
    Job job, Omissions omissions, String symbol, Figure figure, Output.Middle usual, long value) {
  /** None if the extract does not compile, or has no such figure. */
  static Optional<Omitting> on(Job job, Omissions omissions, String symbol, Figure figure) {
    var middle = Output.optimise(job, Output.flagsOf(job).opt()).success().orElse(null);
    var value =
        middle == null ? OptionalLong.empty() : measure(job, middle, List.of(), symbol, figure);
    return middle == null || value.isEmpty()
        ? Optional.empty()
        : Optional.of(new Omitting(job, omissions, symbol, figure, middle, value.getAsLong()));
  }

  /** For a task of its own. */
  Omitting using(Llvm llvm) {
    return new Omitting(
        new Job(job.extract(), job.pipeline(), job.target(), llvm, job.vendorTools()),
        omissions,
        symbol,
        figure,
        usual,
        value);
  }

  /** None if a tool then fails, or the function is gone. */
  OptionalLong without(List<Pass> passes) {
    return with(omissions.without(passes));
  }

  OptionalLong with(ToolFlags flags) {
    boolean sameOpt = flags.opt().equals(Output.flagsOf(job).opt());
    var middle = sameOpt ? usual : Output.optimise(job, flags.opt()).success().orElse(null);
    if (middle == null) {
      return OptionalLong.empty();
    } else if (flags.llc().isEmpty() && Arrays.equals(middle.module(), usual.module())) {
      return OptionalLong.of(value);
    }
    return measure(job, middle, flags.llc(), symbol, figure);
  }

  private static OptionalLong measure(
      Job job, Output.Middle middle, List<String> flags, String symbol, Figure figure) {
    if (figure == Figure.FRAME_BYTES) {
      var size = middle.frames().get(symbol);
      return size == null ? OptionalLong.empty() : OptionalLong.of(size);
    }
    return Output.generate(job, middle, flags)
        .success()
        .map(output -> output.figure(symbol, figure))
        .orElse(OptionalLong.empty());
  }
}
