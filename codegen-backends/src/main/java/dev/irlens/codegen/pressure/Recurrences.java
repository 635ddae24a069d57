package dev.irlens.codegen.pressure;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.types.Types;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The values of a function that its loops carry from one turn to the next. */
final class Recurrences {
  /**
   * One value as it goes round.
   *
   * @param accumulates whether each turn computes it from the last
   */
  record Recurrence(Inst phi, boolean accumulates) {}

  private final Map<Inst, Recurrence> members = new HashMap<>();
  private final Body body;
  private final Types types;

  Recurrences(Body body, Types types) {
    this.body = body;
    this.types = types;
    for (var inst : body.instructions()) {
      for (int i = 1; inst.opcode() == Opcode.PHI && i < inst.operandCount(); i += 2) {
        var from = inst.local(i);
        var latch = from == null ? null : from.block();
        var next = inst.local(i - 1);
        if (latch != null
            && next != null
            && next.inst() != null
            && body.dominators().dominates(inst.block(), latch)) {
          add(inst, next.inst());
        }
      }
    }
  }

  Optional<Recurrence> of(Inst inst) {
    return Optional.ofNullable(members.get(inst));
  }

  /** The way from a phi to its next value, which in an unrolled loop has many steps. */
  private void add(Inst phi, Inst next) {
    var type = types.result(phi.syntax());
    var sources = new HashSet<>(List.of(next));
    var pending = new ArrayDeque<>(List.of(next));
    while (!pending.isEmpty()) {
      var inst = pending.pop();
      boolean ofThisLoop = inst.opcode() == Opcode.PHI && inst.block().equals(phi.block());
      for (int i = 0; !ofThisLoop && i < inst.operandCount(); i++) {
        var used = inst.local(i);
        var source = used == null ? null : used.inst();
        if (source != null
            && Objects.equals(types.result(source.syntax()), type)
            && body.dominators().dominates(phi.block(), source.block())
            && sources.add(source)) {
          pending.add(source);
        }
      }
    }
    var recurrence = new Recurrence(phi, sources.remove(phi));
    members.putIfAbsent(next, recurrence);
    for (pending.add(phi); !pending.isEmpty(); ) {
      var inst = pending.pop();
      members.putIfAbsent(inst, recurrence);
      for (var use : requireNonNull(inst.result()).uses()) {
        if (use.user() != null && sources.remove(use.user())) {
          pending.add(use.user());
        }
      }
    }
  }
}
