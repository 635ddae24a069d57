package dev.irlens.passes.coro;

import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Liveness;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises coroutines and their intrinsics in the model. */
public final class Coroutines {
  private static final Memo<Boolean> USES = Memo.of(Coroutines::search);

  private Coroutines() {}

  public static boolean usedIn(Snapshot snapshot) {
    return !usersIn(snapshot).isEmpty();
  }

  /** The names of the coroutines, without the functions that only resume or destroy one. */
  public static List<Name> in(Snapshot snapshot) {
    return usersIn(snapshot).stream()
        .filter(part -> !suspends(Body.of(part)).isEmpty())
        .flatMap(part -> Stream.ofNullable(part.name()))
        .toList();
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

  /** The suspend points across which the text keeps a value, or the memory of an alloca. */
  public static List<Inst> suspendsCrossed(Body body, Local value) {
    // A body is built anew once nothing holds it, and the value may be of an earlier one.
    var own = body.local(value.name());
    var inst = own == null ? null : own.inst();
    if (inst != null && inst.opcode() == Opcode.ALLOCA) {
      return new Lifetime(inst).aliveAcross();
    }
    var liveness = new Liveness(body);
    return suspends(body).stream()
        .filter(suspend -> !isLandmark(own) && liveness.across(suspend).contains(own))
        .toList();
  }

  /** The values and allocas that the text keeps across a suspend point, in its order. */
  public static List<Local> liveAcross(Body body, Inst suspend) {
    var own = body.instructions().get(suspend.index());
    var needed = new HashSet<>(new Liveness(body).across(own));
    var live = new ArrayList<Local>();
    for (var local : body.locals()) {
      var inst = local.inst();
      if (inst != null && inst.opcode() == Opcode.ALLOCA) {
        if (new Lifetime(inst).aliveAcross().contains(own)) {
          live.add(local);
        }
      } else if (needed.contains(local) && !isLandmark(local)) {
        live.add(local);
      }
    }
    return live;
  }

  /** The handle is the frame itself, and the id is no value at run time. */
  private static boolean isLandmark(@Nullable Local value) {
    var inst = value == null ? null : value.inst();
    return inst != null && isLandmark(inst.syntax());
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
}
