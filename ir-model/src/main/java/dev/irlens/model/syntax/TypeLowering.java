package dev.irlens.model.syntax;

import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Type;
import dev.irlens.model.xtext.llvmIr.ArrayTypeNode;
import dev.irlens.model.xtext.llvmIr.BaseTypeNode;
import dev.irlens.model.xtext.llvmIr.NamedTypeNode;
import dev.irlens.model.xtext.llvmIr.ParameterNode;
import dev.irlens.model.xtext.llvmIr.ParametersNode;
import dev.irlens.model.xtext.llvmIr.SimpleTypeNode;
import dev.irlens.model.xtext.llvmIr.StructTypeNode;
import dev.irlens.model.xtext.llvmIr.TargetTypeNode;
import dev.irlens.model.xtext.llvmIr.TypeNode;
import dev.irlens.model.xtext.llvmIr.VectorTypeNode;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns the parse tree of a type into a {@link Type}, sharing the equal types of one parse. */
final class TypeLowering {
  private final Map<Type, Type> shared = new HashMap<>();

  Type type(TypeNode node) {
    var type = base(node.getBase());
    int space = 0;
    for (var suffix : node.getSuffixes()) {
      if (suffix.getParameters() != null) {
        type = callable(type, suffix.getParameters());
      } else if (suffix.isPointer()) {
        type = new Type.Pointer(space);
        space = 0;
      } else {
        // It qualifies the "ptr" before it, or the star after it.
        var written = suffix.getSpace().getValue();
        space = written.startsWith("\"") ? Type.Pointer.ANY_SPACE : (int) integer(written);
        type = type instanceof Type.Pointer ? new Type.Pointer(space) : type;
      }
    }
    return shared.computeIfAbsent(type, itself -> itself);
  }

  Type.Callable callable(Type result, ParametersNode parameters) {
    var types = parameters.getItems().stream().map(this::parameter).toList();
    return new Type.Callable(result, types, parameters.isVariadic());
  }

  Type parameter(ParameterNode node) {
    return node.isMetadata() ? Type.Simple.METADATA : type(node.getType());
  }

  private Type base(BaseTypeNode node) {
    if (node instanceof SimpleTypeNode simple) {
      return simple(simple.getName());
    } else if (node instanceof NamedTypeNode named) {
      return new Type.Named(Name.written(Name.Space.TYPE, named.getName().substring(1)));
    } else if (node instanceof ArrayTypeNode array) {
      return new Type.Array(integer(array.getCount()), type(array.getElement()));
    } else if (node instanceof VectorTypeNode vector) {
      return new Type.Vector(
          integer(vector.getCount()), vector.isScalable(), type(vector.getElement()));
    } else if (node instanceof StructTypeNode struct) {
      return new Type.Struct(types(struct.getFields()), struct.isPacked());
    }
    var target = (TargetTypeNode) node;
    var integers = target.getIntegers().stream().map(TypeLowering::integer).toList();
    return new Type.Extension(Quoted.text(target.getName()), types(target.getTypes()), integers);
  }

  private List<Type> types(List<TypeNode> nodes) {
    return nodes.stream().map(this::type).toList();
  }

  private static Type simple(String name) {
    return switch (name) {
      case "ptr" -> Type.Pointer.PLAIN;
      case "x86_mmx" -> new Type.Vector(1, false, new Type.Int(64));
      default ->
          name.startsWith("i") ? new Type.Int(integer(name.substring(1))) : new Type.Simple(name);
    };
  }

  /** The low 64 bits of an integer token. */
  static long integer(String text) {
    if (text.contains("x")) {
      return new BigInteger(text.substring(Math.max(3, text.length() - 16)), 16).longValue();
    }
    long value = 0;
    for (int i = 0; i < text.length(); i++) {
      value = Character.isDigit(text.charAt(i)) ? value * 10 + (text.charAt(i) - '0') : value;
    }
    return text.startsWith("-") ? -value : value;
  }
}
