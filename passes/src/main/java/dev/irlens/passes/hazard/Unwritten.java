package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.dead.DeadCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Branches on, and accesses through, what is loaded from an alloca before any write to it. */
final class Unwritten implements Check {
  private final Subject function;

  /** For each alloca, what may write it or hand its address on. */
  private final Map<Inst, List<Inst>> writers = new HashMap<>();

  private final Set<Inst> reported = new HashSet<>();

  Unwritten(Subject function) {
    this.function = function;
  }

  @Override
  public @Nullable Diagnostic on(Inst inst) {
    boolean branches =
        inst.opcode() == Opcode.SWITCH || (inst.opcode() == Opcode.BR && inst.operandCount() == 3);
    Inst load;
    if (branches) {
      load = decidedBy(definition(inst, 0));
    } else if (inst.opcode() == Opcode.LOAD || inst.opcode() == Opcode.STORE) {
      load = Address.of(inst, inst.operandCount() - 1, function.module).definition();
    } else {
      load = inst.opcode().isCall() ? definition(inst, 0) : null;
    }
    if (load == null || load.opcode() != Opcode.LOAD || !load.syntax().flags().isEmpty()) {
      return null;
    }
    var alloca = Address.of(load, 0, function.module).alloca();
    if (alloca == null || mayBeWritten(alloca, load) || !reported.add(alloca)) {
      return null;
    }
    return function
        .undefined(
            inst,
            "This %s a value from %s, to which nothing has been stored by then. That is undefined, so the optimiser may delete the code around it."
                .formatted(
                    branches ? "branches on" : inst.opcode().isCall() ? "calls" : "goes through",
                    alloca.result()))
        .withRelated(function.span(load), "The load")
        .withRelated(function.span(alloca), "The alloca");
  }

  /** Looks through the instructions whose result is undefined if their operand is. */
  private static @Nullable Inst decidedBy(@Nullable Inst condition) {
    var value = condition;
    if (value != null && value.opcode() == Opcode.ICMP && dependsOnItsFirstOperand(value)) {
      value = definition(value, 0);
    }
    return value != null && value.opcode() == Opcode.TRUNC ? definition(value, 0) : value;
  }

  /** No value is below an unsigned 0, not even an undefined one. */
  private static boolean dependsOnItsFirstOperand(Inst comparison) {
    var flags = comparison.syntax().flags();
    return !flags.get(flags.size() - 1).startsWith("u") || comparison.operand(1).integer() > 0;
  }

  private static @Nullable Inst definition(Inst user, int operand) {
    var local = user.local(operand);
    return local == null ? null : local.inst();
  }

  private boolean mayBeWritten(Inst alloca, Inst load) {
    var dominators = function.body.dominators();
    var blocks = new HashSet<Block>();
    for (var writer : writers.computeIfAbsent(alloca, Unwritten::writersOf)) {
      if (dominators.isAvailable(writer, load.block(), load.index())) {
        return true;
      }
      blocks.add(writer.block());
    }
    var seen = new HashSet<Block>();
    var pending = new ArrayDeque<>(load.block().predecessors());
    while (!pending.isEmpty()) {
      var block = pending.pop();
      if (blocks.contains(block)) {
        return true;
      } else if (seen.add(block)) {
        pending.addAll(block.predecessors());
      }
    }
    // After a longjmp, a later write may have come first.
    return !blocks.isEmpty() && function.body.instructions().stream().anyMatch(this::returnsTwice);
  }

  private boolean returnsTwice(Inst inst) {
    return inst.opcode().isCall()
        && (function.module.has(inst.syntax(), "returns_twice")
            || String.valueOf(inst.syntax().callee()).contains("setjmp"));
  }

  private static List<Inst> writersOf(Inst alloca) {
    var writers = new ArrayList<Inst>();
    var pending = new ArrayDeque<>(List.of(alloca));
    while (!pending.isEmpty()) {
      for (var use : requireNonNull(pending.pop().result()).uses()) {
        var user = use.user();
        if (user == null || !use.isReal()) {
          continue;
        }
        if (DeadCode.isAddress(user, use.operand())) {
          pending.add(user);
        } else if (user.opcode() != Opcode.LOAD && !user.syntax().calls("llvm.lifetime")) {
          writers.add(user);
        }
      }
    }
    return writers;
  }
}
