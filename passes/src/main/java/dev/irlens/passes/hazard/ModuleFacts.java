package dev.irlens.passes.hazard;

import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.DataLayout;
import dev.irlens.model.types.Types;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the checks know of a module besides the function at hand. */
final class ModuleFacts {
  private static final Pattern LONG_POINTERS =
      Pattern.compile("(?:x86_64|aarch64|arm64|riscv64|nvptx64)(?:-.*)?(?<!x32|ilp32)");

  private static final Pattern CONSTANT_STEP =
      Pattern.compile("(getelementptr[a-z ]*)\\(([^@]*@[-\\w$.]+(?:, i\\d+ -?\\d+){1,16})\\)");

  final Snapshot snapshot;
  final Types types;
  final DataLayout layout;
  final String triple;
  private final boolean hasLayout;
  private final Map<@Nullable Type, Boolean> sized = new HashMap<>();
  private final Map<String, Optional<Statement.Instruction>> steps = new HashMap<>();
  private final Map<Name, Optional<Callee>> callees = new HashMap<>();
  private final Map<Name, Optional<Placed>> definitions = new HashMap<>();

  ModuleFacts(Snapshot snapshot) {
    this.snapshot = snapshot;
    types = new Types(snapshot);
    layout = new DataLayout(snapshot);
    triple = snapshot.setting("triple").orElse("");
    hasLayout = snapshot.setting("datalayout").isPresent();
  }

  @Nullable Placed definition(Name name) {
    return definitions.computeIfAbsent(name, snapshot::definition).orElse(null);
  }

  @Nullable Callee function(@Nullable Name name) {
    return name == null ? null : callees.computeIfAbsent(name, this::read).orElse(null);
  }

  private Optional<Callee> read(Name name) {
    var placed = definition(name);
    return placed != null && placed.statement() instanceof Statement.Signature header
        ? Optional.of(new Callee(snapshot, placed, header))
        : Optional.empty();
  }

  /** A constant {@code getelementptr} of a global, as the instruction that does the same. */
  Statement.@Nullable Instruction asStep(String constant) {
    return steps.computeIfAbsent(constant, ModuleFacts::readStep).orElse(null);
  }

  private static Optional<Statement.Instruction> readStep(String constant) {
    var parts = CONSTANT_STEP.matcher(constant);
    if (!parts.matches()) {
      return Optional.empty();
    }
    var module = Snapshot.of("define void @f() {\n" + parts.group(1) + parts.group(2) + "\n}");
    return Body.of(module.functions().get(0)).instructions().stream()
        .map(Inst::syntax)
        .filter(
            step ->
                step.operands().size() > 1 && step.operands().get(0).kind() == Operand.Kind.GLOBAL)
        .findFirst();
  }

  /** Whether a call has a function attribute, itself or through its callee. */
  boolean has(Statement.Instruction call, String attribute) {
    var callee = function(call.callee());
    if (callee != null && callee.has(attribute)) {
      return true;
    }
    for (var ref : call.refs()) {
      var placed = ref.name().space() == Name.Space.ATTRIBUTES ? definition(ref.name()) : null;
      if (placed != null
          && placed.statement() instanceof Statement.AttributeGroup group
          && Attribute.find(group.attributes(), attribute).isPresent()) {
        return true;
      }
    }
    return Attribute.find(call.attributes(), attribute).isPresent();
  }

  /** Whether the type's size is known. Without a data layout, LLVM takes the target's. */
  boolean knowsSizeOf(@Nullable Type type) {
    return sized.computeIfAbsent(
        type, none -> layout.of(type).isPresent() && (hasLayout || isLaidOutAlike(type)));
  }

  /** The bytes that a load or store of the type touches at least. */
  OptionalLong accessed(@Nullable Type written) {
    var type = types.resolve(written);
    if (type == null || !knowsSizeOf(type)) {
      return OptionalLong.empty();
    }
    long lanes = type instanceof Type.Vector vector ? vector.count() : 1;
    if (type.scalar() instanceof Type.Int integer) {
      return OptionalLong.of((lanes * integer.bits() + 7) / 8);
    }
    var bits = Type.Simple.FLOAT_BITS.get(type.scalar().toString());
    return OptionalLong.of(
        bits == null ? lanes * layout.of(type.scalar()).orElseThrow().size() : lanes * bits / 8);
  }

  private boolean isLaidOutAlike(@Nullable Type written) {
    var type = types.resolve(written);
    var struct = types.struct(type);
    if (struct != null) {
      // Targets pad between fields of different types in their own ways.
      return struct.fields().stream().distinct().count() <= 1
          && struct.fields().stream().allMatch(this::isLaidOutAlike);
    } else if (type instanceof Type.Array array) {
      return isLaidOutAlike(array.element());
    } else if (type instanceof Type.Vector vector) {
      return Long.bitCount(vector.count()) == 1 && isLaidOutAlike(vector.element());
    } else if (type instanceof Type.Pointer pointer) {
      return pointer.space() == 0 && LONG_POINTERS.matcher(triple).matches();
    }
    return String.valueOf(type).matches("i(1|8|16|32|64)|half|bfloat|float|double");
  }
}
