package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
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
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Uses that need a defined value, of what is loaded from an alloca before any write to it. */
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
    return switch (inst.opcode()) {
      case BR, SWITCH ->
          inst.operandCount() > 1
              ? check(inst, decidedBy(definition(inst, 0)), "branches on")
              : null;
      case LOAD, STORE ->
          check(
              inst,
              Address.of(inst, inst.operandCount() - 1, function.module).definition(),
              "goes through");
      case CALL, INVOKE -> call(inst);
      case RET -> returned(inst);
      default -> null;
    };
  }

  private @Nullable Diagnostic call(Inst call) {
    var found = check(call, definition(call, 0), "calls");
    for (int i = 1; found == null && i <= call.syntax().arguments(); i++) {
      var load = definition(call, i);
      if (unwrittenSource(load) != null && isNoundef(call, i)) {
        found = check(call, load, "passes as noundef");
      }
    }
    return found;
  }

  private boolean isNoundef(Inst call, int operand) {
    var callee = function.module.function(call.syntax().callee());
    return function.attributes(call, operand).containsKey("noundef")
        || (callee != null && callee.parameter(operand - 1).containsKey("noundef"));
  }

  /** Frontends end a function so after a call that they know does not come back. */
  private @Nullable Diagnostic returned(Inst ret) {
    var load =
        ret.operandCount() == 1 && function.own.hasPrefix("noundef") ? definition(ret, 0) : null;
    return unwrittenSource(load) != null && Promises.isReachedWithoutACall(ret.block())
        ? check(ret, load, "returns as noundef")
        : null;
  }

  private @Nullable Diagnostic check(Inst user, @Nullable Inst load, String verb) {
    var alloca = unwrittenSource(load);
    if (load == null || alloca == null || !reported.add(alloca)) {
      return null;
    }
    return function
        .undefined(
            user,
            "This %s a value from %s, to which nothing has been stored by then. That is undefined, so the optimiser may delete the code around it."
                .formatted(verb, alloca.result()))
        .withRelated(function.span(load), "The load")
        .withRelated(function.span(alloca), "The alloca");
  }

  private @Nullable Inst unwrittenSource(@Nullable Inst load) {
    if (load == null || load.opcode() != Opcode.LOAD || !load.syntax().flags().isEmpty()) {
      return null;
    }
    var alloca = Address.of(load, 0, function.module).alloca();
    if (alloca == null || mayBeWritten(alloca, load)) {
      return null;
    }
    return function.module.accessed(load.syntax().type()).equals(OptionalLong.of(0))
        ? null
        : alloca;
  }

  /** Looks through the instructions whose result is undefined if their operand is. */
  private static @Nullable Inst decidedBy(@Nullable Inst condition) {
    var value = condition;
    if (value != null && value.opcode() == Opcode.ICMP && dependsOnItsFirstOperand(value)) {
      boolean constantFirst =
          value.local(0) == null
              && value.syntax().flags().stream().anyMatch(flag -> flag.matches("eq|ne"));
      value = definition(value, constantFirst ? 1 : 0);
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
    if (Iterables.any(
        Walks.from(load.block().predecessors(), Block::predecessors), blocks::contains)) {
      return true;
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
