package dev.irlens.model.flow;

import dev.irlens.model.ir.Opcode;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** Which parameters and values are still needed after each instruction. */
public final class Liveness {
  private final Body body;
  private final Map<Block, Set<Local>> liveOut = new HashMap<>();

  public Liveness(Body body) {
    this.body = body;
    body.locals().stream().filter(local -> local.kind() != Local.Kind.BLOCK).forEach(this::trace);
  }

  /**
   * The values that are live just after an instruction, its own result aside, in the order of the
   * text.
   */
  public List<Local> across(Inst inst) {
    var live = new HashSet<>(liveOut.getOrDefault(inst.block(), Set.of()));
    var all = inst.block().instructions;
    for (int i = all.size() - 1; all.get(i).index() > inst.index(); i--) {
      stepBack(all.get(i), live, local -> {}, local -> {});
    }
    live.remove(inst.result());
    return live.stream().sorted(Comparator.comparingInt(local -> local.span().start())).toList();
  }

  /** For each instruction, the summed weight of what is live just after it. */
  public long[] pressure(ToIntFunction<Local> weight) {
    var sums = new long[body.instructions().size()];
    for (var block : body.blocks()) {
      var live = new HashSet<>(liveOut.getOrDefault(block, Set.of()));
      long[] sum = {live.stream().mapToLong(weight::applyAsInt).sum()};
      for (int i = block.instructions.size() - 1; i >= 0; i--) {
        var inst = block.instructions.get(i);
        sums[inst.index()] = sum[0];
        stepBack(
            inst,
            live,
            born -> sum[0] -= weight.applyAsInt(born),
            used -> sum[0] += weight.applyAsInt(used));
      }
    }
    return sums;
  }

  private static void stepBack(
      Inst inst, Set<Local> live, Consumer<Local> removed, Consumer<Local> added) {
    // The phis of a block all get their values at once, on the way in.
    if (inst.opcode() == Opcode.PHI) {
      return;
    }
    var result = inst.result();
    if (result != null && live.remove(result)) {
      removed.accept(result);
    }
    for (int i = 0; i < inst.operandCount(); i++) {
      var used = inst.local(i);
      if (used != null && used.kind() != Local.Kind.BLOCK && live.add(used)) {
        added.accept(used);
      }
    }
  }

  /** Walks back from each use to the definition. */
  private void trace(Local value) {
    var home = value.inst == null ? null : value.inst.block();
    var pending = new ArrayDeque<Block>();
    for (var use : value.uses()) {
      var user = use.user();
      if (user != null && use.isReal() && user.opcode() == Opcode.PHI) {
        var from = user.local(use.operand() + 1);
        if (from != null && from.block != null) {
          pending.add(from.block);
        }
      } else if (user != null && use.isReal() && !user.block().equals(home)) {
        pending.addAll(user.block().predecessors);
      }
    }
    while (!pending.isEmpty()) {
      var block = pending.pop();
      if (liveOut.computeIfAbsent(block, none -> new HashSet<>()).add(value)
          && !block.equals(home)) {
        pending.addAll(block.predecessors);
      }
    }
  }
}
