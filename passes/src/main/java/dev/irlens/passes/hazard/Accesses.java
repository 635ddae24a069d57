package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.document.Edit;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads, writes and calls of what is not there, and division by zero. */
record Accesses(Subject function) implements Check {
  private static final String DELETED =
      " That is undefined, so the optimiser may delete all code that leads here.";

  /** With these the linker may take another definition, of another size. */
  private static final Set<String> REPLACEABLE =
      Set.of("external", "extern_weak", "weak", "linkonce", "common", "appending", "section");

  private static final Set<Long> AMDGPU_CONSTANT = Set.of(4L, 6L);

  @Override
  public @Nullable Diagnostic on(Inst inst) {
    var accesses = Access.of(inst, function.module);
    for (var access : accesses) {
      var address = Address.of(inst, access.operand(), function.module).throughConstant(function);
      var found = nowhere(inst, access, address);
      found = found != null ? found : readOnly(inst, access, address);
      found = found != null ? found : outside(inst, access, address);
      found = found != null ? found : misaligned(inst, address);
      if (found != null) {
        return found;
      }
    }
    return switch (inst.opcode()) {
      case UDIV, SDIV, UREM, SREM -> division(inst);
      case CALL, INVOKE -> accesses.size() == 2 ? overlap(inst) : callee(inst);
      default -> null;
    };
  }

  private @Nullable Diagnostic nowhere(Inst inst, Access access, Address address) {
    // A volatile access to null is how a program traps on purpose, or reaches a device.
    if (Access.isVolatile(inst) || access.bytes().equals(OptionalLong.of(0))) {
      return null;
    }
    var word = function.undefinedWord(address.holder(), address.operand());

    boolean atNull =
        function.isInvalidNull(address.base())
            && Type.Pointer.PLAIN.equals(inst.operand(access.operand()).type())
            && address.staysAtItsBase();
    // LLVM's own way to write unreachable in the middle of a block.
    boolean marker =
        word != null && access.writes() && inst.operand(0).kind() == Operand.Kind.BOOLEAN;
    if (marker || (word == null && !atNull)) {
      return null;
    }
    return function.undefined(
        inst, "This %s through %s.%s".formatted(access.verb(), atNull ? "null" : word, DELETED));
  }

  private @Nullable Diagnostic readOnly(Inst inst, Access access, Address address) {
    if (!access.writes()) {
      return null;
    }
    if (inst.operand(access.operand()).type() instanceof Type.Pointer pointer
        && function.module.triple.startsWith("amdgcn")
        && AMDGPU_CONSTANT.contains((long) pointer.space())) {
      return function.undefined(
          inst,
          "This writes to address space %d, which is constant memory. Loads from it are optimised as if nothing could write there. Use address space 1."
              .formatted(pointer.space()));
    }
    var name = address.global(function);
    var placed = name == null ? null : function.module.definition(name);
    if (placed != null
        && placed.statement() instanceof Statement.Signature header
        && header.hasBody()
        && !Access.isVolatile(inst)) {
      return function.undefined(
          inst,
          "This writes to %s, which is a function. Code cannot be written on most systems, so the program faults."
              .formatted(name));
    }
    if (placed == null
        || !(placed.statement() instanceof Statement.Global global)
        || !global.kind().equals("constant")) {
      return null;
    }
    return function
        .undefined(
            inst,
            "This writes to %s, which is a constant. The optimiser may drop the write, and without it the program may fault. If %s is to change, define it with global."
                .formatted(name, name))
        .withRelated(placed.nameSpan(), "Defined as a constant");
  }

  private @Nullable Diagnostic outside(Inst inst, Access access, Address address) {
    long bytes = access.bytes().orElse(0);
    long size = sizeOf(address);
    var offset = bytes == 0 || size <= 0 ? OptionalLong.empty() : address.offset();
    long start = offset.orElse(0);
    if (offset.isEmpty() || (start >= 0 && bytes <= size - start)) {
      return null;
    }
    var name = requireNonNull(address.base().name());
    var alloca = address.alloca();
    return function
        .undefined(
            inst,
            "This %s %s at offset %d of %s, which has %s. That is undefined: it may hit other data, or be deleted."
                .formatted(access.verb(), bytes(bytes), start, name, bytes(size)))
        .withRelated(
            alloca != null
                ? function.span(alloca)
                : requireNonNull(function.module.definition(name)).nameSpan(),
            name + " has " + bytes(size));
  }

  /** The size of the object, or 0 if that is not certain. */
  private long sizeOf(Address address) {
    var module = function.module;
    var alloca = address.alloca();
    if (alloca != null) {
      return module.knowsSizeOf(alloca.syntax().type())
          ? module.layout.allocated(alloca.syntax()).orElse(0)
          : 0;
    }
    var base = address.base();
    var placed =
        base.kind() == Operand.Kind.GLOBAL ? module.definition(requireNonNull(base.name())) : null;
    if (placed != null
        && placed.statement() instanceof Statement.Global global
        && (global.kind().equals("global") || global.kind().equals("constant"))
        && global.attributes().stream().noneMatch(each -> REPLACEABLE.contains(each.key()))
        && module.knowsSizeOf(global.valueType())) {
      return module.layout.of(global.valueType()).orElseThrow().size();
    }
    return 0;
  }

  /** Only where no placement of the alloca could make the promise true. */
  private @Nullable Diagnostic misaligned(Inst inst, Address address) {
    var alloca = address.alloca();
    if (alloca == null || inst.opcode() == Opcode.CALL || address.offset().isEmpty()) {
      return null;
    }
    var claim = Attribute.find(inst.syntax().attributes(), "align").orElse(null);
    long claimed = alignment(inst);
    long offset = address.offset().getAsLong();
    if (claim == null || offset % Math.min(claimed, alignment(alloca)) == 0) {
      return null;
    }
    var actual = "align " + Long.lowestOneBit(offset);
    return function
        .undefined(
            inst,
            "This promises align %d, but offset %d of %s has only %s. Code that relies on the promise may fault or use another address."
                .formatted(claimed, offset, alloca.result(), actual))
        .withFix(
            new Fix.Reword(
                "Change to " + actual,
                function.edited(inst, List.of(new Edit(claim.span(), actual)))));
  }

  private static long alignment(Inst inst) {
    var written = Attribute.find(inst.syntax().attributes(), "align").map(Attribute::value);
    return Math.max(1, written.map(Longs::tryParse).orElse(1L));
  }

  private @Nullable Diagnostic overlap(Inst copy) {
    var to = Address.of(copy, 1, function.module);
    var from = Address.of(copy, 2, function.module);
    if (!copy.syntax().calls("llvm.memcpy")
        || !to.hasBaseOf(from)
        || to.offset().isEmpty()
        || from.offset().isEmpty()) {
      return null;
    }
    long distance = Math.abs(to.offset().getAsLong() - from.offset().getAsLong());
    long length = copy.operand(3).integer();
    return distance == 0 || distance >= length
        ? null
        : function.undefined(
            copy,
            "This copies %s between places that are %s apart. llvm.memcpy may then read what it has just written. Use llvm.memmove."
                .formatted(bytes(length), bytes(distance)));
  }

  private @Nullable Diagnostic callee(Inst call) {
    boolean otherSpace = Attribute.find(call.syntax().attributes(), "addrspace").isPresent();
    var word =
        !otherSpace && function.isInvalidNull(call.operand(0))
            ? "null"
            : function.undefinedWord(call, 0);
    return word == null ? null : function.undefined(call, "This calls " + word + "." + DELETED);
  }

  private @Nullable Diagnostic division(Inst inst) {
    var divisor = inst.operand(1);
    boolean zero =
        divisor.kind() == Operand.Kind.ZERO
            || (divisor.kind() == Operand.Kind.INTEGER
                && function.text(inst, divisor.valueSpan()).equals("0"));
    return zero
        ? function.undefined(
            inst,
            "This divides by zero. That is undefined and need not trap: the optimiser makes the"
                + " result poison.")
        : null;
  }

  private static String bytes(long count) {
    return count == 1 ? "1 byte" : count + " bytes";
  }
}
