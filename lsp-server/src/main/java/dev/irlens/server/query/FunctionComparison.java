package dev.irlens.server.query;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.diff.Notation;
import dev.irlens.passes.diff.Renumbering;
import dev.irlens.passes.trace.Divergence;
import dev.irlens.passes.trace.FunctionText;
import dev.irlens.passes.trace.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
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
  private static final Pattern GROUP = Pattern.compile("(?m)^attributes (#\\d+) = .*\\n");
  private static final Pattern GROUP_USE = Pattern.compile(" (#\\d+)\\b");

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
    var ir =
        Renumbering.of(
            irOf(queries, base, function), irOf(queries, own, function), Notation.IR_OF_TWO_RUNS);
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
            (other, side) ->
                (side.snapshot().equals(other.snapshot()) ? other : other.about(side.snapshot()))
                    .ask(new Passes(side.run(), function)));
    boolean sameVersion = base.run().toolchain().major() == own.run().toolchain().major();
    var likeness = sameVersion ? Divergence.Likeness.TEXT : Divergence.Likeness.OPCODES;
    var first = Divergence.of(traces.get(0), traces.get(1), likeness).orElse(null);
    var summary =
        first == null ? whyNoPass(traces.get(0), traces.get(1), likeness) : first.sentence();
    return new FunctionComparison(pair, symbol, ir, shown, first, summary);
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
  private static String irOf(Queries queries, Side side, Name function) {
    var module =
        queries.llvm(side.run()).run("opt", List.of("-S"), side.output().optimised()).text();
    var groups = new HashMap<String, String>();
    GROUP.matcher(module).results().forEach(group -> groups.put(group.group(1), group.group()));
    var text = FunctionText.in(module, function).text();
    return text
        + GROUP_USE
            .matcher(text)
            .results()
            .map(use -> groups.getOrDefault(use.group(1), ""))
            .distinct()
            .collect(joining());
  }
}
