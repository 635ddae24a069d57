package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.math.LongMath;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Type;
import org.jspecify.annotations.Nullable;

/** Loads and stores of arrays and structs that code generation takes apart. */
record LargeAggregates(Subject function) implements Check {
  private static final long FEWEST_ELEMENTS = 200;

  @Override
  public @Nullable Diagnostic on(Inst inst) {
    boolean loads = inst.opcode() == Opcode.LOAD;
    if (!loads && inst.opcode() != Opcode.STORE) {
      return null;
    }
    var type = loads ? inst.syntax().type() : inst.operand(0).type();
    long elements = elements(type);
    if (elements < FEWEST_ELEMENTS || (loads ? !isUsedWhole(inst) : isLoaded(inst.local(0)))) {
      return null;
    } else if (!loads && function.undefinedWord(inst, 0) != null) {
      return null;
    }
    boolean zeroes = !loads && inst.operand(0).kind() == Operand.Kind.ZERO;
    var found =
        function.warning(
            Code.LARGE_AGGREGATE,
            inst,
            "This %s %d elements as one value. Unless a pass rewrites it, code generation makes a %s of each, which compiles slowly and bloats the code. Keep it in memory, and use %s."
                .formatted(
                    loads ? "loads" : "stores",
                    elements,
                    inst.opcode(),
                    zeroes ? "llvm.memset" : "llvm.memcpy"));
    var store = loads ? onlyStoreOf(inst) : zeroes ? inst : null;
    if (store == null || !inst.syntax().flags().isEmpty() || !store.syntax().flags().isEmpty()) {
      return found;
    }
    var module = function.module;
    var bytes =
        module.knowsSizeOf(type)
            ? String.valueOf(module.layout.of(type).orElseThrow().size())
            : "ptrtoint (ptr getelementptr (" + type + ", ptr null, i32 1) to i64)";
    return found.withFix(new Fix.MemoryIntrinsic(bytes, loads && !areApart(inst, store)));
  }

  private long elements(@Nullable Type written) {
    if (!(written instanceof Type.Array
        || written instanceof Type.Struct
        || written instanceof Type.Named)) {
      return 1;
    }
    var types = function.module.types;
    if (types.resolve(written) instanceof Type.Array array) {
      return LongMath.saturatedMultiply(array.count(), elements(array.element()));
    }
    var struct = types.struct(written);
    if (struct == null) {
      return 1;
    }
    long sum = 0;
    // Each type of field is counted once, or doubling structs would take exponential time.
    for (var field : HashMultiset.create(struct.fields()).entrySet()) {
      long own = LongMath.saturatedMultiply(field.getCount(), elements(field.getElement()));
      sum = LongMath.saturatedAdd(sum, own);
    }
    return sum;
  }

  /** Of a value that is only picked from, just those elements are loaded. */
  private static boolean isUsedWhole(Inst load) {
    return requireNonNull(load.result()).uses().stream()
        .anyMatch(
            use -> use.isReal() && requireNonNull(use.user()).opcode() != Opcode.EXTRACTVALUE);
  }

  private static boolean isLoaded(@Nullable Local value) {
    var inst = value == null ? null : value.inst();
    return inst != null && inst.opcode() == Opcode.LOAD;
  }

  /** The store that is the load's only user, if nothing between them can change the source. */
  private @Nullable Inst onlyStoreOf(Inst load) {
    var uses = requireNonNull(load.result()).uses();
    var store = uses.size() == 1 ? uses.get(0).user() : null;
    if (store == null || store.opcode() != Opcode.STORE || !store.block().equals(load.block())) {
      return null;
    }
    for (var between : function.body.instructions().subList(load.index() + 1, store.index())) {
      boolean reads = between.opcode() == Opcode.LOAD && between.syntax().flags().isEmpty();
      if (between.opcode().group() == Opcode.Group.EFFECT
          && between.opcode() != Opcode.ALLOCA
          && !reads) {
        return null;
      }
    }
    return store;
  }

  /** An alloca is apart from every other alloca, parameter and global. */
  private boolean areApart(Inst load, Inst store) {
    var from = Address.of(load, 0, function.module);
    var to = Address.of(store, 1, function.module);
    boolean bothKnown =
        (from.definition() == null || from.alloca() != null)
            && (to.definition() == null || to.alloca() != null);
    return bothKnown && (from.alloca() != null || to.alloca() != null) && !from.hasBaseOf(to);
  }
}
