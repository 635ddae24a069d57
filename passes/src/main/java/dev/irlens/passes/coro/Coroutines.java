package dev.irlens.passes.coro;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Part;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Liveness;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.passes.dead.DeadCode;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Recognises coroutines and their intrinsics in the model. */
public final class Coroutines {
  private static final Section.Memo<Boolean> USES = new Section.Memo<>(Boolean.class);

  private Coroutines() {}

  public static boolean usedIn(Snapshot snapshot) {
    return snapshot.functions().stream().anyMatch(Coroutines::usedIn);
  }

  public static boolean usedIn(Part function) {
    var section = function.section();
    return section.remember(
        USES,
        USES,
        () -> section.chunks().stream().anyMatch(chunk -> chunk.text().contains("@llvm.coro.")));
  }

  public static boolean isSuspend(Statement.Instruction inst) {
    return inst.calls("llvm.coro.suspend");
  }

  /** Whether the instruction stands for the coroutine as a whole. */
  public static boolean isLandmark(Statement.Instruction inst) {
    return isSuspend(inst) || inst.calls("llvm.coro.id") || inst.calls("llvm.coro.begin");
  }

  public static List<Inst> suspends(Body body) {
    return body.instructions().stream().filter(inst -> isSuspend(inst.syntax())).toList();
  }

  /** The id of a coroutine of the switch lowering, the only one with a header and a promise. */
  static Optional<Inst> switchId(Body body) {
    return body.instructions().stream()
        .filter(inst -> callsExactly(inst, "llvm.coro.id"))
        .findFirst();
  }

  static boolean callsExactly(Inst inst, String intrinsic) {
    var callee = inst.syntax().callee();
    return callee != null && callee.spelling().equals(intrinsic);
  }

  /**
   * The suspend points after which the user's text still needs a value, or for an alloca any
   * address in it.
   */
  public static List<Inst> suspendsCrossed(Body body, Local value) {
    var aliases = new HashSet<>(Set.of(value));
    var pending = new ArrayDeque<>(aliases);
    var inst = value.inst();
    while (inst != null && inst.opcode() == Opcode.ALLOCA && !pending.isEmpty()) {
      for (var use : pending.pop().uses()) {
        var user = use.user();
        if (user != null && DeadCode.isAddress(user, use.operand()) && aliases.add(user.result())) {
          pending.add(requireNonNull(user.result()));
        }
      }
    }
    var liveness = new Liveness(body);
    return suspends(body).stream()
        .filter(suspend -> !Collections.disjoint(liveness.across(suspend), aliases))
        .toList();
  }
}
