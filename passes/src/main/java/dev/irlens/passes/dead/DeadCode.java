package dev.irlens.passes.dead;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The dead allocas and instructions of one function. */
public final class DeadCode {
  /** Intrinsics that only compute a value. */
  private static final Pattern PURE =
      Pattern.compile(
          "llvm\\.(?:abs|[su]m(?:in|ax)|fabs|sqrt|fma|fmuladd|m(?:in|ax)(?:num|imum)|copysign|floor|ceil|trunc|round|rint|sin|cos|pow|exp2?|log(?:2|10)?|ctpop|ct[lt]z|bswap|bitreverse|fsh[lr]|[su](?:add|sub|mul)\\.(?:with\\.overflow|sat)|vector\\.reduce|amdgcn\\.work(?:item|group)\\.id|nvvm\\.read\\.ptx\\.sreg\\.n?(?:tid|ctaid))\\..*");

  /** How little a dead alloca is used. */
  public enum Use {
    NEVER,
    MARKED,
    WRITTEN
  }

  /**
   * An alloca that nothing reads.
   *
   * @param users what goes with it: the addresses made from it, the writes and the markers
   * @param described whether debug information names it, so that a debugger may read it
   */
  public record DeadAlloca(Inst alloca, Use use, List<Inst> users, boolean described) {}

  private final List<DeadAlloca> allocas = new ArrayList<>();
  private final List<Inst> instructions;

  public DeadCode(Body body) {
    var accounted = new HashSet<Inst>();
    for (var inst : body.instructions()) {
      var dead = inst.opcode() == Opcode.ALLOCA ? trace(inst) : null;
      if (dead != null) {
        allocas.add(dead);
        accounted.addAll(dead.users);
      }
    }
    var live = live(body);
    instructions =
        body.instructions().stream()
            .filter(inst -> !live.get(inst.index()) && !accounted.contains(inst))
            .toList();
  }

  public List<DeadAlloca> allocas() {
    return allocas;
  }

  /** Those that feed nothing with an effect, also if they feed each other. */
  public List<Inst> instructions() {
    return instructions;
  }

  private static BitSet live(Body body) {
    var live = new BitSet(body.instructions().size());
    var pending = new ArrayDeque<Inst>();
    for (var inst : body.instructions()) {
      if (!isPure(inst.syntax())) {
        live.set(inst.index());
        pending.push(inst);
      }
    }
    while (!pending.isEmpty()) {
      var user = pending.pop();
      for (int i = 0; i < user.operandCount(); i++) {
        var local = user.local(i);
        var used = local == null ? null : local.inst();
        if (used != null && !live.get(used.index())) {
          live.set(used.index());
          pending.push(used);
        }
      }
    }
    return live;
  }

  private static boolean isPure(Statement.Instruction inst) {
    return switch (inst.opcode().group()) {
      case INTEGER, FLOAT, CAST, VALUE -> true;
      case TERMINATOR -> false;
      case EFFECT -> {
        var callee = inst.callee();
        yield callee != null
            ? inst.hasResult() && callee.isIntrinsic() && PURE.matcher(callee.spelling()).matches()
            : inst.opcode() == Opcode.LOAD && inst.flags().isEmpty();
      }
    };
  }

  private static @Nullable DeadAlloca trace(Inst alloca) {
    var users = new LinkedHashSet<Inst>();
    var pending = new ArrayDeque<>(List.of(alloca));
    var most = Use.NEVER;
    boolean described = false;
    while (!pending.isEmpty()) {
      for (var use : requireNonNull(pending.pop().result()).uses()) {
        var user = use.user();
        if (user == null || user.syntax().calls("llvm.dbg")) {
          described = true;
        } else if (isAddress(user, use.operand())) {
          if (users.add(user)) {
            pending.add(user);
          }
        } else if (user.syntax().calls("llvm.lifetime") || onlyWrites(user, use.operand())) {
          users.add(user);
          most = most == Use.WRITTEN || onlyWrites(user, use.operand()) ? Use.WRITTEN : Use.MARKED;
        } else {
          return null;
        }
      }
    }
    return new DeadAlloca(alloca, most, List.copyOf(users), described);
  }

  public static boolean isAddress(Inst user, int operand) {
    return operand == 0
        && (user.opcode() == Opcode.GETELEMENTPTR
            || user.opcode() == Opcode.BITCAST
            || user.opcode() == Opcode.ADDRSPACECAST);
  }

  private static boolean onlyWrites(Inst user, int operand) {
    var syntax = user.syntax();
    if (user.opcode() == Opcode.STORE) {
      return operand == 1 && !syntax.flags().contains("volatile");
    }
    boolean fills =
        syntax.calls("llvm.memset") || syntax.calls("llvm.memcpy") || syntax.calls("llvm.memmove");
    return fills
        && operand == 1
        && syntax.arguments() == 4
        && user.operand(4).kind() == Operand.Kind.BOOLEAN
        && user.operand(4).integer() == 0;
  }
}
