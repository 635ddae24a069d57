package dev.irlens.model.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Terminators, the entry block, and the entries of each phi against the edges into its block. */
final class ControlFlow implements FunctionCheck {
  @Override
  public void check(Subject function, Consumer<Diagnostic> report) {
    var body = function.body();
    var header = body.signature();
    if (!body.isIntact() || header == null) {
      return;
    }
    if (!body.isClosed()) {
      report.accept(
          Diagnostic.error(
              Code.SYNTAX,
              header.name().span(),
              "The body of " + header.name().name() + " has no closing brace."));
      return;
    } else if (body.blocks().isEmpty()) {
      report.accept(
          Diagnostic.error(
              Code.SSA,
              header.name().span(),
              "A defined function needs at least one block. Use 'declare' for one without a body."));
      return;
    }
    for (var block : body.blocks()) {
      var last = block.last();
      if (!block.isTerminated()) {
        report.accept(
            Diagnostic.error(
                Code.SSA,
                last == null ? block.label().span() : last.span(),
                "Block "
                    + block
                    + " does not end in a terminator, such as br, ret or unreachable."));
      }
    }
    var entry = body.blocks().get(0);
    for (var use : entry.label().uses()) {
      if (use.user() != null
          && use.user().opcode().isTerminator()
          && use.user().block().branchesTo(entry)) {
        report.accept(
            Diagnostic.error(Code.SSA, use.span(), "Nothing may branch to the entry block."));
      }
    }
    if (hasAllEdges(body)) {
      body.blocks().forEach(block -> phis(block, report));
    }
  }

  /**
   * Whether the blocks are linked as their author meant, so that one fault is not reported as many.
   */
  static boolean hasAllEdges(Body body) {
    for (var block : body.blocks()) {
      var last = block.last();
      if (last == null
          || !block.isTerminated()
          || !block.label().equals(body.local(block.label().name()))) {
        return false;
      }
      for (int i = 0; i < last.operandCount(); i++) {
        if (Type.Simple.LABEL.equals(last.operand(i).type()) && blockAt(last, i) == null) {
          return false;
        }
      }
    }
    return body.isIntact() && body.isClosed();
  }

  static @Nullable Block blockAt(Inst inst, int operand) {
    var local = inst.local(operand);
    return local == null ? null : local.block();
  }

  private static void phis(Block block, Consumer<Diagnostic> report) {
    boolean atTop = true;
    for (var inst : block.instructions()) {
      if (inst.opcode() != Opcode.PHI) {
        atTop = false;
      } else if (!atTop) {
        report.accept(
            Diagnostic.error(
                Code.SSA,
                inst.span(),
                "A phi must come before all other instructions of its block."));
        return;
      } else {
        entries(inst, report);
      }
    }
  }

  private static void entries(Inst phi, Consumer<Diagnostic> report) {
    var edges = new LinkedHashMap<Block, Integer>();
    phi.block().predecessors().forEach(each -> edges.merge(each, 1, Integer::sum));
    for (int i = 1; i < phi.operandCount(); i += 2) {
      var from = blockAt(phi, i);
      if (from == null) {
        return;
      } else if (edges.merge(from, -1, Integer::sum) < 0) {
        var message =
            from.branchesTo(phi.block())
                ? "This phi has more entries for " + from + " than there are edges from it."
                : from
                    + " does not branch to "
                    + phi.block()
                    + ", so this phi cannot have an entry for it.";
        report.accept(Diagnostic.error(Code.SSA, phi.place(phi.operand(i).valueSpan()), message));
        return;
      }
    }
    var missing =
        edges.entrySet().stream()
            .filter(edge -> edge.getValue() > 0)
            .map(Map.Entry::getKey)
            .toList();
    if (!missing.isEmpty()) {
      report.accept(
          Diagnostic.error(
                  Code.SSA,
                  phi.nameSpan(),
                  "This phi needs an entry for each edge into "
                      + phi.block()
                      + ", and lacks one for "
                      + missing.stream().map(Block::toString).collect(joining(", "))
                      + ".")
              .withRelated(
                  missing.stream()
                      .map(
                          from ->
                              new Diagnostic.Related(
                                  "The edge from " + from + ".",
                                  requireNonNull(from.last()).span()))
                      .toList()));
    }
  }
}
