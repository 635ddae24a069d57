package dev.irlens.passes.hazard;

import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import java.util.List;
import java.util.OptionalLong;

/**
 * One read or write of memory by an instruction.
 *
 * @param operand the index of the pointer
 * @param bytes how many, if that is a constant
 */
record Access(int operand, boolean writes, OptionalLong bytes) {
  /** Those that surely happen: a {@code memcpy} of an unknown length may touch nothing. */
  static List<Access> of(Inst inst, ModuleFacts module) {
    var syntax = inst.syntax();
    return switch (inst.opcode()) {
      case LOAD -> List.of(new Access(0, false, module.accessed(syntax.type())));
      case STORE -> List.of(new Access(1, true, module.accessed(inst.operand(0).type())));
      case ATOMICRMW, CMPXCHG ->
          List.of(new Access(0, true, module.accessed(inst.operand(1).type())));
      case CALL -> ofIntrinsic(inst);
      default -> List.of();
    };
  }

  static boolean isVolatile(Inst inst) {
    return inst.opcode() == Opcode.CALL
        ? inst.operand(4).integer() != 0
        : inst.syntax().flags().contains("volatile");
  }

  private static List<Access> ofIntrinsic(Inst call) {
    var syntax = call.syntax();
    boolean copies = syntax.calls("llvm.memcpy") || syntax.calls("llvm.memmove");
    if (!(copies || syntax.calls("llvm.memset"))
        || syntax.arguments() != 4
        || call.operand(4).kind() != Operand.Kind.BOOLEAN
        || call.operand(3).kind() != Operand.Kind.INTEGER
        || call.operand(3).integer() <= 0) {
      return List.of();
    }
    var bytes = OptionalLong.of(call.operand(3).integer());
    var write = new Access(1, true, bytes);
    return copies ? List.of(write, new Access(2, false, bytes)) : List.of(write);
  }

  String verb() {
    return writes ? "writes" : "reads";
  }
}
