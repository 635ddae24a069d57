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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of an address in its function, and in those of the module that it is passed to.
 *
 * @param mayBeWritten whether it is written through, or goes where that cannot be seen
 */
public record AddressUses(boolean mayBeWritten, List<Name> callees) {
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
        var callee = user.syntax().callee();
        var part = callee == null ? null : snapshot.function(callee).orElse(null);
        if (DeadCode.isAddress(user, use.operand())
            || user.opcode() == Opcode.PHI
            || user.opcode() == Opcode.SELECT) {
          pending.add(requireNonNull(user.result()));
        } else if (callee != null && part != null) {
          callees.add(callee);
          var parameters = bodies.computeIfAbsent(callee, none -> Body.of(part)).parameters();
          // The first operand is the callee.
          parameters.stream().skip(use.operand() - 1).limit(1).forEach(pending::add);
          written |= use.operand() > parameters.size();
        } else if (user.opcode() == Opcode.STORE && use.operand() == 0) {
          var loads = loadsOfVariable(user.local(1));
          loads.ifPresent(pending::addAll);
          written |= loads.isEmpty();
        } else {
          written |= !onlyReads(user, use.operand());
        }
      }
    }
    return new AddressUses(written, List.copyOf(callees));
  }

  /** None unless it is an alloca that is only loaded and stored, as a frontend's variables are. */
  private static Optional<List<Local>> loadsOfVariable(@Nullable Local place) {
    var alloca = place == null ? null : place.inst();
    if (place == null || alloca == null || alloca.opcode() != Opcode.ALLOCA) {
      return Optional.empty();
    }
    var loads = new ArrayList<Local>();
    for (var use : place.uses()) {
      var user = use.isReal() ? use.user() : null;
      if (user == null || user.syntax().calls("llvm.lifetime")) {
        continue;
      }
      if (user.opcode() == Opcode.LOAD) {
        loads.add(requireNonNull(user.result()));
      } else if (user.opcode() != Opcode.STORE || use.operand() == 0) {
        return Optional.empty();
      }
    }
    return Optional.of(loads);
  }

  private static boolean onlyReads(Inst user, int operand) {
    boolean copies = user.syntax().calls("llvm.memcpy") || user.syntax().calls("llvm.memmove");
    return user.opcode() == Opcode.LOAD || user.opcode() == Opcode.ICMP || (copies && operand == 2);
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
