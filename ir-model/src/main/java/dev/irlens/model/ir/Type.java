package dev.irlens.model.ir;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A type as it is written. Each prints as LLVM prints it. */
public sealed interface Type {

  /** The type of one lane of a vector, and otherwise the type itself. */
  default Type scalar() {
    return this instanceof Vector vector ? vector.element() : this;
  }

  /** A vector with this one's lanes and another element; for a scalar, that element. */
  default Type withScalar(Type element) {
    return this instanceof Vector v ? new Vector(v.count(), v.scalable(), element) : element;
  }

  default boolean isFloatingPoint() {
    return this instanceof Simple simple && Simple.FLOAT_BITS.containsKey(simple.name());
  }

  /** A type that is one keyword: {@code void}, {@code label}, {@code float} and the like. */
  record Simple(String name) implements Type {
    public static final Type VOID = new Simple("void");
    public static final Type LABEL = new Simple("label");
    public static final Type TOKEN = new Simple("token");
    public static final Type METADATA = new Simple("metadata");

    /** The width of each floating-point type. */
    public static final Map<String, Integer> FLOAT_BITS =
        Map.of(
            "half",
            16,
            "bfloat",
            16,
            "float",
            32,
            "double",
            64,
            "x86_fp80",
            80,
            "fp128",
            128,
            "ppc_fp128",
            128);

    @Override
    public String toString() {
      return name;
    }
  }

  /** An integer of any width. */
  record Int(long bits) implements Type {
    public static final Type BOOLEAN = new Int(1);

    @Override
    public String toString() {
      return "i" + bits;
    }
  }

  /** A pointer, also one written {@code i8*}. */
  record Pointer(int space) implements Type {
    public static final Type PLAIN = new Pointer(0);

    /** Stands for an address space that only the data layout knows. */
    public static final int ANY_SPACE = -1;

    @Override
    public String toString() {
      return space <= 0 ? "ptr" : "ptr addrspace(" + space + ")";
    }
  }

  /** An array. */
  record Array(long count, Type element) implements Type {
    @Override
    public String toString() {
      return "[" + Long.toUnsignedString(count) + " x " + element + "]";
    }
  }

  /** A vector of a fixed or a scalable length. */
  record Vector(long count, boolean scalable, Type element) implements Type {
    @Override
    public String toString() {
      return "<" + (scalable ? "vscale x " : "") + count + " x " + element + ">";
    }
  }

  /** A literal struct, or the body of a named one. */
  record Struct(List<Type> fields, boolean packed) implements Type {
    @Override
    public String toString() {
      var body = fields.isEmpty() ? "{}" : "{ " + list(fields.stream()) + " }";
      return packed ? "<" + body + ">" : body;
    }
  }

  /** The name of a struct, or of an alias for another type. */
  record Named(Name name) implements Type {
    @Override
    public String toString() {
      return name.toString();
    }
  }

  /** The type of a function. */
  record Callable(Type result, List<Type> parameters, boolean variadic) implements Type {
    @Override
    public String toString() {
      var rest = variadic ? Stream.of("...") : Stream.empty();
      return result + " (" + list(Stream.concat(parameters.stream(), rest)) + ")";
    }
  }

  /** A type that only one target understands. */
  record Extension(String name, List<Type> types, List<Long> integers) implements Type {
    @Override
    public String toString() {
      var parts = Stream.of(List.of(Quoted.of(name)), types, integers).flatMap(List::stream);
      return "target(" + list(parts) + ")";
    }
  }

  private static String list(Stream<?> parts) {
    return parts.map(Object::toString).collect(joining(", "));
  }
}
