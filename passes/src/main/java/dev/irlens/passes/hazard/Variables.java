package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a pointer through the allocas in which a frontend keeps its variables. */
final class Variables {
  private Variables() {}

  /** The one store whose value a load surely gives, if its alloca is only loaded and stored. */
  static @Nullable Inst storeRead(Inst load) {
    var variable = load.opcode() == Opcode.LOAD && isPlain(load) ? load.local(0) : null;
    var stores = variable == null ? List.<Inst>of() : storesTo(variable);
    if (stores.isEmpty()) {
      return null;
    }
    var found = lastIn(load.block(), load.index(), stores);
    if (found != null) {
      return found;
    }
    var seen = new HashSet<Block>();
    var pending = new ArrayDeque<>(load.block().predecessors());
    while (!pending.isEmpty()) {
      var block = pending.pop();
      if (!seen.add(block)) {
        continue;
      }
      var store = lastIn(block, Integer.MAX_VALUE, stores);
      if (store == null ? block.index() == 0 : found != null) {
        return null;
      } else if (store == null) {
        pending.addAll(block.predecessors());
      } else {
        found = store;
      }
    }
    return found;
  }

  /** Whether what a variable holds is only ever followed, so that no test for null guards it. */
  static boolean isOnlyFollowed(Local variable) {
    var pending = new ArrayDeque<Inst>();
    for (var user : users(variable)) {
      if (user.opcode() == Opcode.LOAD) {
        pending.add(user);
      }
    }
    while (!pending.isEmpty()) {
      for (var use : requireNonNull(pending.pop().result()).uses()) {
        var user = use.isReal() ? use.user() : null;
        if (user != null && user.opcode() == Opcode.GETELEMENTPTR) {
          pending.add(user);
        } else if (user != null && use.operand() != (user.opcode() == Opcode.STORE ? 1 : 0)) {
          return false;
        } else if (user != null && user.opcode().group() != Opcode.Group.EFFECT) {
          return false;
        }
      }
    }
    return true;
  }

  /** None unless it is an alloca whose address goes nowhere else. */
  private static List<Inst> storesTo(Local variable) {
    var alloca = variable.inst();
    if (alloca == null || alloca.opcode() != Opcode.ALLOCA) {
      return List.of();
    }
    var stores = new ArrayList<Inst>();
    for (var user : users(variable)) {
      if (user.opcode() == Opcode.STORE && isPlain(user) && !variable.equals(user.local(0))) {
        stores.add(user);
      } else if (user.opcode() != Opcode.LOAD && !user.syntax().calls("llvm.lifetime")) {
        return List.of();
      }
    }
    return stores;
  }

  private static List<Inst> users(Local value) {
    return value.uses().stream()
        .filter(Local.Use::isReal)
        .map(use -> requireNonNull(use.user()))
        .toList();
  }

  private static @Nullable Inst lastIn(Block block, int before, List<Inst> stores) {
    Inst last = null;
    for (var store : stores) {
      boolean earlier = store.block().equals(block) && store.index() < before;
      if (earlier && (last == null || store.index() > last.index())) {
        last = store;
      }
    }
    return last;
  }

  private static boolean isPlain(Inst access) {
    return access.syntax().flags().isEmpty();
  }
}
