package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Type;
import org.jspecify.annotations.Nullable;

/** Constant operands that make a result poison, and branches on poison. */
record Poisons(Subject function) implements Check {
  @Override
  public @Nullable Diagnostic on(Inst inst) {
    return switch (inst.opcode()) {
      case SHL, LSHR, ASHR -> shift(inst);
      case EXTRACTELEMENT, INSERTELEMENT -> lane(inst);
      case BR, SWITCH -> branch(inst);
      default -> null;
    };
  }

  private @Nullable Diagnostic shift(Inst inst) {
    var amount = inst.operand(1);
    return inst.operand(0).type() instanceof Type.Int type && isAtLeast(amount, type.bits())
        ? poison(inst, "This shifts an %s by %d".formatted(type, amount.integer()))
        : null;
  }

  private @Nullable Diagnostic lane(Inst inst) {
    var index = inst.operand(inst.operandCount() - 1);
    return inst.operand(0).type() instanceof Type.Vector type
            && !type.scalable()
            && isAtLeast(index, type.count())
        ? poison(inst, "A %s has no element %d".formatted(type, index.integer()))
        : null;
  }

  /** LLVM cuts a number that is too long for its type. */
  private static boolean isAtLeast(Operand operand, long limit) {
    boolean fits =
        !(operand.type() instanceof Type.Int type)
            || type.bits() > Long.SIZE - Long.numberOfLeadingZeros(operand.integer());
    return operand.kind() == Operand.Kind.INTEGER && fits && operand.integer() >= limit;
  }

  /** Frontends compute such a value and then select another, which does no harm. */
  private @Nullable Diagnostic poison(Inst inst, String cause) {
    for (var use : requireNonNull(inst.result()).uses()) {
      var user = use.isReal() ? use.user() : null;
      if (user != null
          && user.block().equals(inst.block())
          && (user.opcode() == Opcode.STORE || user.opcode() == Opcode.RET)) {
        return function
            .undefined(
                inst,
                cause
                    + ", so the result is poison and not what the processor would give. The"
                    + " optimiser may put any value in its place.")
            .withRelated(function.span(user), "The " + user.opcode() + " of it");
      }
    }
    return null;
  }

  private @Nullable Diagnostic branch(Inst inst) {
    var word = inst.operandCount() > 2 ? function.undefinedWord(inst, 0) : null;
    return word == null
        ? null
        : function.undefined(
            inst,
            "This branches on %s. That is undefined, so the optimiser may take neither way. Use freeze for an arbitrary choice."
                .formatted(word));
  }
}
