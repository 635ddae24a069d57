package dev.irlens.passes.coro;

import dev.irlens.model.document.Memo;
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
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Recognises coroutines and their intrinsics in the model. */
public final class Coroutines {
  private static final Memo<Boolean> USES = Memo.of(Coroutines::search);

  /** Ends the search where, in a text with errors, an address is made from itself. */
  private static final int MOST_STEPS = 64;

  private Coroutines() {}

  public static boolean usedIn(Snapshot snapshot) {
    return !usersIn(snapshot).isEmpty();
  }

  /** The functions that call coroutine intrinsics. */
  static List<Part> usersIn(Snapshot snapshot) {
    var users = new ArrayList<Part>();
    snapshot.forEachFound(USES, (part, uses) -> users.add(part));
    return users;
  }

  public static boolean usedIn(Part function) {
    return search(function.section()).isPresent();
  }

  private static Optional<Boolean> search(Section section) {
    return Optional.of(true)
        .filter(
            any ->
                section.isFunction()
                    && section.chunks().stream()
                        .anyMatch(chunk -> chunk.text().contains("@llvm.coro.")));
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

  public static boolean isEnd(Statement.Instruction inst) {
    return inst.calls("llvm.coro.end") && !inst.calls("llvm.coro.end.results");
  }

  /** The suspend points after which the user's text still needs a value. */
  public static List<Inst> suspendsCrossed(Body body, Local value) {
    var liveness = new Liveness(body);
    return suspends(body).stream()
        .filter(suspend -> liveAcross(liveness, suspend).contains(value))
        .toList();
  }

  /**
   * What the user's text still needs after a suspend point. An address in an alloca keeps the
   * alloca alive.
   */
  public static Set<Local> liveAcross(Body body, Inst suspend) {
    return liveAcross(new Liveness(body), suspend);
  }

  /** The call before a suspend point that resumes another coroutine. */
  public static Optional<Inst> transferBefore(Inst suspend) {
    var block = suspend.block();
    var before =
        block.predecessors().size() == 1
            ? Stream.ofNullable(block.predecessors().get(0).last())
            : Stream.<Inst>empty();
    return Stream.concat(
            before, block.instructions().stream().takeWhile(inst -> !inst.equals(suspend)))
        .filter(inst -> inst.syntax().calls("llvm.coro.await.suspend.handle"))
        .reduce((earlier, later) -> later);
  }

  private static Set<Local> liveAcross(Liveness liveness, Inst suspend) {
    var live = new LinkedHashSet<Local>();
    for (var value : liveness.across(suspend)) {
      var base = value.inst();
      for (int steps = 0;
          base != null && DeadCode.isAddress(base, 0) && steps < MOST_STEPS;
          steps++) {
        base = Optional.ofNullable(base.local(0)).map(Local::inst).orElse(null);
      }
      if (base != null && base.opcode() == Opcode.ALLOCA) {
        live.add(base.result());
      }
      // The handle is the frame itself, and the id is no value at run time.
      if (value.inst() == null || !isLandmark(value.inst().syntax())) {
        live.add(value);
      }
    }
    return live;
  }
}
