package dev.irlens.server.query;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.diff.Notation;
import dev.irlens.passes.diff.Renumbering;
import dev.irlens.passes.trace.AttributeGroups;
import dev.irlens.passes.trace.Divergence;
import dev.irlens.passes.trace.FunctionText;
import dev.irlens.passes.trace.OptTracer;
import dev.irlens.passes.trace.Trace;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one function differs between two runs.
 *
 * @param firstPass the pass from which on it does
 * @param summary a sentence on that pass, or on why there is none
 */
public record FunctionComparison(
    Comparison.Pair pair,
    String symbol,
    Renumbering ir,
    Renumbering assembly,
    @Nullable Divergence firstPass,
    String summary) {
  /** What becomes of lines of assembly that differ in their registers alone. */
  public enum Registers {
    SHOWN,
    HIDDEN
  }

  public static FunctionComparison of(
      Queries queries, Comparison.Pair pair, Name function, Registers registers) {
    var base = pair.base();
    var own = pair.own();
    var symbol = symbolOf(function, own);
    var backend = own.run().target().backend();
    var notation = backend.language().equals("ptx") ? Notation.PTX : Notation.ASSEMBLY;
    var assembly = Renumbering.of(assemblyOf(base, symbol), assemblyOf(own, symbol), notation);
    var shown = registers == Registers.HIDDEN ? assembly.ignoring(backend.registers()) : assembly;
    var baseIr = irOf(queries, base, function);
    var ownIr = irOf(queries, own, function);
    var ir = Renumbering.of(baseIr.text(), ownIr.text(), Notation.IR_OF_TWO_RUNS);
    if (!ir.differs() && !assembly.differs()) {
      return new FunctionComparison(
          pair, symbol, ir, shown, null, "Its optimised IR and its assembly are the base's.");
    } else if (!base.isRepeatable()) {
      return new FunctionComparison(
          pair,
          symbol,
          ir,
          shown,
          null,
          "The base's tools have been rebuilt since, so its passes cannot be run again.");
    }
    var traces =
        queries.each(
            List.of(base, own),
            (other, side) -> about(side, other).ask(new Passes(side.run(), function)));
    boolean sameVersion = base.run().toolchain().major() == own.run().toolchain().major();
    var likeness = sameVersion ? Divergence.Likeness.TEXT : Divergence.Likeness.OPCODES;
    var first = Divergence.of(traces.get(0), traces.get(1), likeness).orElse(null);
    boolean sameCodeAfterOpt = first == null || first.tool().equals("llc");
    if (sameVersion
        && sameCodeAfterOpt
        && !AttributeGroups.of(baseIr).equals(AttributeGroups.of(ownIr))) {
      var baseTrace = withAttributes(queries, base, function, baseIr).orElse(null);
      var ownTrace = withAttributes(queries, own, function, ownIr).orElse(null);
      if (baseTrace == null || ownTrace == null) {
        return new FunctionComparison(
            pair, symbol, ir, shown, null, "Its attributes differ before llc.");
      }
      traces = List.of(baseTrace, ownTrace);
      first = Divergence.of(baseTrace, ownTrace, likeness).orElse(null);
    }
    var summary =
        first == null ? whyNoPass(traces.get(0), traces.get(1), likeness) : first.sentence();
    return new FunctionComparison(pair, symbol, ir, shown, first, summary);
  }

  /** The trace of {@code opt} on a slice, if that ends with the attributes of the real run. */
  private static Optional<Trace> withAttributes(
      Queries queries, Side side, Name function, FunctionText optimised) {
    var job = about(side, queries).job(side.run(), Scope.WHOLE);
    var tracer = new OptTracer(function, side.run().steps(side.snapshot()), job.llvm());
    return Optional.of(tracer.withAttributes(job.extract().around(function).bytes()).trace())
        .filter(trace -> AttributeGroups.of(trace.last()).equals(AttributeGroups.of(optimised)));
  }

  private static Queries about(Side side, Queries queries) {
    return side.snapshot().equals(queries.snapshot()) ? queries : queries.about(side.snapshot());
  }

  private static String whyNoPass(Trace base, Trace own, Divergence.Likeness likeness) {
    if (!likeness.holds(base.last(), own.last())) {
      return "It differs before the first pass, and after each.";
    }
    return likeness == Divergence.Likeness.OPCODES
        ? "After the last pass it has the same instructions on both sides. Only operands differ, which are not compared between versions."
        : "After the last pass it is the same on both sides.";
  }

  /** The name that the back end has made fit for its assembler. */
  private static String symbolOf(Name function, Side side) {
    var backend = side.run().target().backend();
    return side.output().assembly().keySet().stream()
        .filter(
            symbol ->
                symbol.equals(function.plain()) || backend.nameOf(symbol).equals(function.plain()))
        .findFirst()
        .orElse(function.plain());
  }

  /** Without the figures that follow it, and the start of the next function. */
  private static String assemblyOf(Side side, String symbol) {
    var text = side.output().assembly().getOrDefault(symbol, "\n");
    int end = text.indexOf("-- End function");
    return text.substring(
        text.indexOf('\n') + 1, end < 0 ? text.length() : text.lastIndexOf('\n', end) + 1);
  }

  /** With the attribute groups that it uses, as their numbers are no difference. */
  private static FunctionText irOf(Queries queries, Side side, Name function) {
    var module =
        queries.llvm(side.run()).run("opt", List.of("-S"), side.output().optimised()).text();
    return AttributeGroups.added(FunctionText.in(module, function), module);
  }
}
