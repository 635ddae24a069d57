package dev.irlens.model.types;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Symbols;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The types of one snapshot. */
public final class Types {
  /** Ends the search where definitions refer to themselves. */
  private static final int DEEPEST = 64;

  private final Symbols symbols;

  public Types(Snapshot snapshot) {
    this.symbols = snapshot.symbols();
  }

  /** The type with all aliases replaced, or null if it uses a name that has no sound definition. */
  public @Nullable Type resolve(@Nullable Type type) {
    return type == null ? null : resolve(type, 0);
  }

  /** The fields of a literal or named struct. */
  public Type.@Nullable Struct struct(@Nullable Type type) {
    var resolved = resolve(type);
    var definition = resolved instanceof Type.Named named ? definition(named) : null;
    return (definition == null ? resolved : definition.body()) instanceof Type.Struct struct
        ? struct
        : null;
  }

  /** Whether LLVM is sure to take these for two types. */
  public boolean differ(@Nullable Type first, @Nullable Type second) {
    if (first == null || second == null || first.equals(second)) {
      return false;
    }
    var a = resolve(first);
    var b = resolve(second);
    return a != null && b != null && !a.equals(b);
  }

  /** The type of a field or element. */
  public @Nullable Type member(@Nullable Type aggregate, long index) {
    var type = resolve(aggregate);
    var struct = struct(type);
    if (struct != null) {
      return index >= 0 && index < struct.fields().size() ? struct.fields().get((int) index) : null;
    }
    return type instanceof Type.Array array
        ? array.element()
        : type instanceof Type.Vector vector ? vector.element() : null;
  }

  public @Nullable Type of(Local local) {
    var inst = local.inst();
    return local.kind() == Local.Kind.BLOCK
        ? Type.Simple.LABEL
        : inst == null ? local.parameterType() : result(inst.syntax());
  }

  public @Nullable Type result(Statement.Instruction inst) {
    return switch (inst.opcode()) {
      case ALLOCA ->
          new Type.Pointer(
              Attribute.find(inst.attributes(), "addrspace").map(Types::space).orElse(0));
      case LOAD, PHI, VA_ARG, LANDINGPAD -> inst.type();
      case CALL, INVOKE, CALLBR ->
          resolve(inst.type()) instanceof Type.Callable callable ? callable.result() : inst.type();
      case CATCHPAD, CLEANUPPAD, CATCHSWITCH -> Type.Simple.TOKEN;
      case SELECT, ATOMICRMW -> operand(inst, 1);
      case ICMP, FCMP -> map(operand(inst, 0), compared -> compared.withScalar(Type.Int.BOOLEAN));
      case EXTRACTELEMENT ->
          operand(inst, 0) instanceof Type.Vector vector ? vector.element() : null;
      case CMPXCHG ->
          map(operand(inst, 1), value -> new Type.Struct(List.of(value, Type.Int.BOOLEAN), false));
      case SHUFFLEVECTOR ->
          operand(inst, 2) instanceof Type.Vector mask
              ? map(operand(inst, 0), from -> mask.withScalar(from.scalar()))
              : null;
      case GETELEMENTPTR -> address(inst);
      case EXTRACTVALUE -> {
        var type = operand(inst, 0);
        for (long index : inst.indices()) {
          type = member(type, index);
        }
        yield type;
      }
      default ->
          !inst.hasResult()
              ? Type.Simple.VOID
              : inst.opcode().group() == Opcode.Group.CAST ? inst.type() : operand(inst, 0);
    };
  }

  private @Nullable Type address(Statement.Instruction inst) {
    var base = operand(inst, 0);
    for (int i = 1; base != null && i < inst.operands().size(); i++) {
      if (operand(inst, i) instanceof Type.Vector lanes) {
        return lanes.withScalar(base.scalar());
      }
    }
    return base;
  }

  private @Nullable Type operand(Statement.Instruction inst, int index) {
    return index < inst.operands().size() ? resolve(inst.operands().get(index).type()) : null;
  }

  private static @Nullable Type map(@Nullable Type type, UnaryOperator<Type> change) {
    return type == null ? null : change.apply(type);
  }

  private static int space(Attribute addressSpace) {
    var value = requireNonNullElse(addressSpace.value(), "");
    return value.matches("\\d{1,8}") ? Integer.parseInt(value) : Type.Pointer.ANY_SPACE;
  }

  private @Nullable Type resolve(Type type, int depth) {
    if (type instanceof Type.Int || type instanceof Type.Simple) {
      return type;
    } else if (type instanceof Type.Pointer pointer) {
      return pointer.space() == Type.Pointer.ANY_SPACE ? null : type;
    } else if (depth > DEEPEST) {
      return null;
    } else if (type instanceof Type.Named named) {
      var definition = definition(named);
      var body = definition == null ? null : definition.body();
      return definition == null
          ? null
          : body == null || body instanceof Type.Struct ? type : resolve(body, depth + 1);
    } else if (type instanceof Type.Array array) {
      return map(
          resolve(array.element(), depth + 1), element -> new Type.Array(array.count(), element));
    } else if (type instanceof Type.Vector vector) {
      return map(resolve(vector.element(), depth + 1), vector::withScalar);
    } else if (type instanceof Type.Struct struct) {
      var fields = resolveAll(struct.fields(), depth);
      return fields == null ? null : new Type.Struct(fields, struct.packed());
    } else if (type instanceof Type.Callable callable) {
      var parameters = resolveAll(callable.parameters(), depth);
      return parameters == null
          ? null
          : map(
              resolve(callable.result(), depth + 1),
              result -> new Type.Callable(result, parameters, callable.variadic()));
    }
    var extension = (Type.Extension) type;
    var parameters = resolveAll(extension.types(), depth);
    return parameters == null
        ? null
        : new Type.Extension(extension.name(), parameters, extension.integers());
  }

  private @Nullable List<Type> resolveAll(List<Type> types, int depth) {
    var resolved = new ArrayList<Type>(types.size());
    for (var type : types) {
      var one = resolve(type, depth + 1);
      if (one == null) {
        return null;
      }
      resolved.add(one);
    }
    return resolved;
  }

  private Statement.@Nullable TypeDefinition definition(Type.Named named) {
    var sites = symbols.sites(named.name());
    return sites.size() == 1
            && sites.get(0).statement() instanceof Statement.TypeDefinition definition
        ? definition
        : null;
  }
}
