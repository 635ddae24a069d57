package dev.irlens.passes.hazard;

import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.passes.dead.DeadCode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Where a pointer leads, as far as the address arithmetic shows.
 *
 * @param holder the instruction that has the base as an operand
 * @param operand the index of that operand
 * @param base that operand, or the global within it
 * @param steps the {@code getelementptr} instructions on the way
 */
record Address(
    Inst holder, int operand, Operand base, List<Statement.Instruction> steps, ModuleFacts module) {
  private static final int MOST_STEPS = 32;

  /** Larger indices may wrap around. */
  private static final long LARGEST_INDEX = 1 << 30;

  static Address of(Inst user, int operand, ModuleFacts module) {
    var steps = new ArrayList<Statement.Instruction>(0);
    var address = new Address(user, operand, user.operand(operand), steps, module);
    for (int i = 0; i < MOST_STEPS; i++) {
      var step = address.definition();
      if (step == null || !DeadCode.isAddress(step, 0)) {
        break;
      }
      if (step.opcode() == Opcode.GETELEMENTPTR) {
        steps.add(step.syntax());
      }
      address = new Address(step, 0, step.operand(0), steps, module);
    }
    return address;
  }

  /** The same, followed on into a constant {@code getelementptr} of a global. */
  Address throughConstant(Subject function) {
    var step =
        base.kind() == Operand.Kind.OTHER_CONSTANT
            ? module.asStep(function.text(holder, base.valueSpan()))
            : null;
    if (step == null) {
      return this;
    }
    var all = new ArrayList<>(steps);
    all.add(step);
    return new Address(holder, operand, step.operands().get(0), all, module);
  }

  /** In bytes, if it is a constant. Laying types out costs more than all else here. */
  OptionalLong offset() {
    long sum = 0;
    for (var step : steps) {
      var added = added(step, module);
      if (added.isEmpty()) {
        return added;
      }
      sum += added.getAsLong();
    }
    return OptionalLong.of(sum);
  }

  private static OptionalLong added(Statement.Instruction step, ModuleFacts module) {
    for (var index : step.operands().subList(1, step.operands().size())) {
      // LLVM reads i8 200 as -56.
      long bits = index.type() instanceof Type.Int integer ? integer.bits() : 0;
      long limit = bits >= Integer.SIZE ? LARGEST_INDEX : bits == 0 ? 0 : 1L << (bits - 1);
      if (index.kind() != Operand.Kind.INTEGER
          || index.integer() >= limit
          || index.integer() < -limit) {
        return OptionalLong.empty();
      }
    }
    return module.knowsSizeOf(step.type()) ? module.layout.offset(step) : OptionalLong.empty();
  }

  @Nullable Local local() {
    return holder.local(operand);
  }

  @Nullable Inst definition() {
    var local = local();
    return local == null ? null : local.inst();
  }

  @Nullable Inst alloca() {
    var definition = definition();
    return definition != null && definition.opcode() == Opcode.ALLOCA ? definition : null;
  }

  /** The global that it starts from, also through a constant {@code getelementptr} or cast. */
  @Nullable Name global(Subject function) {
    if (base.kind() != Operand.Kind.OTHER_CONSTANT) {
      return base.kind() == Operand.Kind.GLOBAL ? base.name() : null;
    }
    var text = function.text(holder, base.valueSpan());
    if (!text.matches("(?s)(?:getelementptr inbounds|bitcast|addrspacecast)\\b.*")
        || text.contains("ptrtoint")) {
      return null;
    }
    for (var ref : holder.syntax().refs()) {
      if (ref.name().space() == Name.Space.GLOBAL && base.valueSpan().contains(ref.span())) {
        return ref.name();
      }
    }
    return null;
  }

  /**
   * Whether it is invalid if its base is null. A loop over an empty slice indexes null, but never
   * runs.
   */
  boolean staysAtItsBase() {
    var offset = offset();
    return offset.isPresent()
        && (offset.getAsLong() == 0
            || steps.stream().allMatch(step -> step.flags().contains("inbounds")));
  }

  boolean hasBaseOf(Address other) {
    return base().name() != null && base().name().equals(other.base().name());
  }
}
