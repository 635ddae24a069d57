package dev.irlens.passes.coro;

import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.dead.DeadCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Where the text needs the memory of an alloca. The liveness of its address would not tell, as that
 * starts in the entry block and takes a lifetime marker for a use.
 */
final class Lifetime {
  private final Inst alloca;
  private final Set<Inst> starts = new HashSet<>();
  private final Set<Inst> ends = new HashSet<>();
  private final Set<Inst> accesses = new HashSet<>();
  private final Set<Inst> escapes = new HashSet<>();

  Lifetime(Inst alloca) {
    this.alloca = alloca;
    var addresses = new HashSet<>(Set.of(alloca));
    var pending = new ArrayDeque<>(addresses);
    while (!pending.isEmpty()) {
      var address = pending.pop().result();
      for (var use : address == null ? List.<Local.Use>of() : address.uses()) {
        var user = use.user();
        if (user == null || !use.isReal()) {
          continue;
        }
        if (!passesOn(user, use.operand())) {
          sort(user, use.operand());
        } else if (addresses.add(user)) {
          pending.add(user);
        }
      }
    }
  }

  boolean isMarked() {
    return !starts.isEmpty();
  }

  boolean isEnded() {
    return !ends.isEmpty();
  }

  /** The instructions that may keep its address, in the order of the text. */
  List<Inst> escapes() {
    return escapes.stream().sorted(Comparator.comparingInt(Inst::index)).toList();
  }

  /** The suspend points that lie between two accesses of one life. */
  List<Inst> usedAcross() {
    return suspendsAmong(after(accesses, renewals()), before(accesses, renewals()));
  }

  /** The suspend points at which it is alive, whether or not it is used again. */
  List<Inst> aliveAcross() {
    if (isMarked()) {
      var open = after(starts, ends);
      return suspendsAmong(open, open);
    }
    var first = escapes.isEmpty() ? accesses : Set.of(alloca);
    return suspendsAmong(after(first, renewals()), before(accesses, renewals()));
  }

  /** The suspend points between one start of its life and the next. */
  List<Inst> restartedAcross() {
    return suspendsAmong(after(starts, Set.of()), before(starts, Set.of()));
  }

  private static boolean passesOn(Inst user, int operand) {
    return DeadCode.isAddress(user, operand)
        || user.opcode() == Opcode.PHI
        || user.opcode() == Opcode.SELECT;
  }

  private void sort(Inst user, int operand) {
    var syntax = user.syntax();
    if (syntax.calls("llvm.lifetime.start")) {
      starts.add(user);
    } else if (syntax.calls("llvm.lifetime.end")) {
      ends.add(user);
    } else {
      accesses.add(user);
      var callee = syntax.callee();
      boolean onlyCopies = callee != null && callee.spelling().startsWith("llvm.mem");
      boolean stored = user.opcode() == Opcode.STORE && operand == 0;
      if (stored || user.opcode() == Opcode.PTRTOINT || (user.opcode().isCall() && !onlyCopies)) {
        escapes.add(user);
      }
    }
  }

  /** The instructions after which nothing is left of its contents. */
  private Set<Inst> renewals() {
    var all = new HashSet<>(starts);
    all.addAll(ends);
    all.add(alloca);
    return all;
  }

  private static List<Inst> suspendsAmong(Set<Inst> some, Set<Inst> others) {
    var suspends = new ArrayList<Inst>();
    for (var inst : some) {
      if (Coroutines.isSuspend(inst.syntax()) && others.contains(inst)) {
        suspends.add(inst);
      }
    }
    suspends.sort(Comparator.comparingInt(Inst::index));
    return suspends;
  }

  private static Set<Inst> after(Set<Inst> origins, Set<Inst> barriers) {
    return reach(origins, barriers, Lifetime::next);
  }

  private static Set<Inst> before(Set<Inst> origins, Set<Inst> barriers) {
    return reach(origins, barriers, Lifetime::previous);
  }

  private static Set<Inst> reach(
      Set<Inst> origins, Set<Inst> barriers, Function<Inst, Collection<Inst>> step) {
    var reached = new HashSet<Inst>();
    var pending = new ArrayDeque<>(origins);
    while (!pending.isEmpty()) {
      for (var inst : step.apply(pending.pop())) {
        if (!barriers.contains(inst) && reached.add(inst)) {
          pending.add(inst);
        }
      }
    }
    return reached;
  }

  private static List<Inst> next(Inst inst) {
    var block = inst.block();
    int place = placeOf(inst);
    if (place + 1 < block.instructions().size()) {
      return List.of(block.instructions().get(place + 1));
    }
    return block.successors().stream().flatMap(to -> to.instructions().stream().limit(1)).toList();
  }

  private static List<Inst> previous(Inst inst) {
    int place = placeOf(inst);
    if (place > 0) {
      return List.of(inst.block().instructions().get(place - 1));
    }
    return inst.block().predecessors().stream().map(Block::last).toList();
  }

  private static int placeOf(Inst inst) {
    return inst.index() - inst.block().instructions().get(0).index();
  }
}
