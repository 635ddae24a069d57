package dev.irlens.passes.hazard;

import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import java.util.List;

/** Frontends emit their checks for null and for bounds even where the operands are constants. */
final class ConstantBranches {
  private static final int DEEPEST = 4;

  private ConstantBranches() {}

  /** The successors that can follow. Where constants decide in a way not worked out here, none. */
  static List<Block> taken(Block block) {
    var last = block.last();
    boolean decides =
        last != null
            && (last.opcode() == Opcode.BR || last.opcode() == Opcode.SWITCH)
            && last.operandCount() > 2;
    if (last == null || !decides || !isConstant(last, 0, DEEPEST)) {
      return block.successors();
    }
    var condition = last.operand(0);
    if (condition.kind() != Operand.Kind.BOOLEAN && condition.kind() != Operand.Kind.INTEGER) {
      return List.of();
    }
    int edge = last.opcode() == Opcode.BR && condition.integer() == 0 ? 1 : 0;
    for (int i = 2; last.opcode() == Opcode.SWITCH && i < last.operandCount(); i += 2) {
      edge = last.operand(i).integer() == condition.integer() ? i / 2 : edge;
    }
    return List.of(block.successors().get(edge));
  }

  /** Whether the operand is computed from constants and the addresses of globals alone. */
  private static boolean isConstant(Inst user, int operand, int depth) {
    var local = user.local(operand);
    var inst = local == null ? null : local.inst();
    if (inst == null || depth == 0) {
      return local == null;
    } else if (inst.syntax().calls("llvm.expect")) {
      return isConstant(inst, 1, depth - 1);
    } else if (inst.opcode().group() == Opcode.Group.EFFECT || inst.opcode().isCall()) {
      return false;
    }
    for (int i = 0; i < inst.operandCount(); i++) {
      if (!isConstant(inst, i, depth - 1)) {
        return false;
      }
    }
    return true;
  }
}
