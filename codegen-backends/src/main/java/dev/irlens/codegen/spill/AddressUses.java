package dev.irlens.codegen.spill;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.dead.DeadCode;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * What becomes of an address in its function, and in those of the module that it is passed to.
 *
 * @param isWritten whether a write through it is to be seen there
 */
public record AddressUses(boolean isWritten, List<Name> callees) {
  /** What the finding on a parameter says of it. */
  public static final String COPIED = " is passed by value, and copied to ";

  public static AddressUses throughCalls(Snapshot snapshot, Local address) {
    var bodies = new HashMap<Name, Body>();
    var callees = new LinkedHashSet<Name>();
    var seen = new HashSet<Local>();
    boolean written = false;
    for (var pending = new ArrayDeque<>(List.of(address)); !pending.isEmpty(); ) {
      var pointer = pending.pop();
      for (var use : seen.add(pointer) ? pointer.uses() : List.<Local.Use>of()) {
        var user = use.user();
        if (user == null || !use.isReal()) {
          continue;
        }
        written |= writes(user, use.operand());
        var callee = user.syntax().callee();
        var part = callee == null ? null : snapshot.function(callee).orElse(null);
        if (DeadCode.isAddress(user, use.operand())
            || user.opcode() == Opcode.PHI
            || user.opcode() == Opcode.SELECT) {
          pending.add(requireNonNull(user.result()));
        } else if (callee != null && part != null) {
          callees.add(callee);
          // The first operand is the callee.
          bodies.computeIfAbsent(callee, none -> Body.of(part)).parameters().stream()
              .skip(use.operand() - 1)
              .limit(1)
              .forEach(pending::add);
        }
      }
    }
    return new AddressUses(written, List.copyOf(callees));
  }

  static boolean writes(Inst user, int operand) {
    return switch (user.opcode()) {
      case STORE -> operand == 1;
      case ATOMICRMW, CMPXCHG -> operand == 0;
      default ->
          operand == 1
              && Stream.of("llvm.memcpy", "llvm.memmove", "llvm.memset")
                  .anyMatch(user.syntax()::calls);
    };
  }
}
