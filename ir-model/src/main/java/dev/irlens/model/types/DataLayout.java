package dev.irlens.model.types;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sizes, alignments and field offsets, in bytes, under a module's {@code target datalayout}. */
public final class DataLayout {
  /** What LLVM assumes where the module says nothing. */
  private static final String DEFAULTS =
      "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0";

  private static final Pattern ENTRY =
      Pattern.compile("([pifva])[ue]*(\\d{0,8}):(\\d{1,8})(?::(\\d{1,8}))?.*");

  /**
   * How a type lies in memory.
   *
   * @param size the distance between two of them in an array
   * @param offsets of a struct's fields
   */
  public record Layout(long size, long align, List<Long> offsets) {}

  private record Width(long bits, long align) {}

  private final Types types;
  private final TreeMap<Long, Long> integers = new TreeMap<>();
  private final Map<String, Long> others = new HashMap<>();
  private final Map<Long, Width> pointers = new HashMap<>();
  private final Map<Type, Optional<Layout>> known = new HashMap<>();

  public DataLayout(Snapshot snapshot) {
    types = new Types(snapshot);
    for (var part : (DEFAULTS + "-" + snapshot.setting("datalayout").orElse("")).split("-")) {
      var entry = ENTRY.matcher(part);
      if (entry.matches()) {
        long key = entry.group(2).isEmpty() ? 0 : Long.parseLong(entry.group(2));
        long first = Long.parseLong(entry.group(3));
        switch (entry.group(1)) {
          case "p" ->
              pointers.put(
                  key,
                  new Width(
                      first,
                      bytes(Long.parseLong(requireNonNullElse(entry.group(4), entry.group(3))))));
          case "i" -> integers.put(key, bytes(first));
          default -> others.put(entry.group(1) + key, bytes(first));
        }
      }
    }
  }

  /** None for a type without a fixed size, such as an opaque struct or a scalable vector. */
  public Optional<Layout> of(@Nullable Type written) {
    var type = types.resolve(written);
    if (type == null) {
      return Optional.empty();
    } else if (!known.containsKey(type)) {
      // A struct that holds itself finds this entry.
      known.put(type, Optional.empty());
      known.put(type, compute(type));
    }
    return requireNonNull(known.get(type));
  }

  /** The constant number of bytes that a {@code getelementptr} adds. */
  public OptionalLong offset(Statement.Instruction address) {
    long offset = 0;
    var type = address.type();
    for (int i = 1; i < address.operands().size(); i++) {
      var index = address.operands().get(i);
      boolean field = i > 1 && types.struct(type) != null;
      var inner = i > 1 ? types.member(type, index.integer()) : type;
      var layout = of(field ? type : inner);
      if (index.kind() != Operand.Kind.INTEGER || layout.isEmpty() || inner == null) {
        return OptionalLong.empty();
      }
      offset +=
          field
              ? layout.get().offsets().get((int) index.integer())
              : index.integer() * layout.get().size();
      type = inner;
    }
    return OptionalLong.of(offset);
  }

  /** The bytes that an alloca takes, if they are a constant. */
  public OptionalLong allocated(Statement.Instruction alloca) {
    var layout = of(alloca.type());
    var count = alloca.operands().stream().findFirst();
    return layout.isEmpty() || count.filter(each -> each.kind() != Operand.Kind.INTEGER).isPresent()
        ? OptionalLong.empty()
        : OptionalLong.of(layout.get().size() * count.map(Operand::integer).orElse(1L));
  }

  private Optional<Layout> compute(Type type) {
    var struct = types.struct(type);
    if (struct != null) {
      return struct(struct);
    } else if (type instanceof Type.Array array) {
      return of(array.element())
          .map(element -> new Layout(element.size * array.count(), element.align, List.of()));
    }
    return Optional.ofNullable(width(type))
        .map(width -> new Layout(alignUp(bytes(width.bits), width.align), width.align, List.of()));
  }

  private Optional<Layout> struct(Type.Struct struct) {
    var offsets = new ArrayList<Long>();
    long end = 0;
    long align = 1;
    for (var field : struct.fields()) {
      var layout = of(field).orElse(null);
      if (layout == null) {
        return Optional.empty();
      }
      long own = struct.packed() ? 1 : layout.align;
      offsets.add(alignUp(end, own));
      end = alignUp(end, own) + layout.size;
      align = Math.max(align, own);
    }
    align = struct.packed() ? 1 : Math.max(align, others.getOrDefault("a0", 1L));
    return Optional.of(new Layout(alignUp(end, align), align, offsets));
  }

  private @Nullable Width width(Type type) {
    if (type instanceof Type.Int integer) {
      return new Width(
          integer.bits(),
          requireNonNullElse(integers.ceilingEntry(integer.bits()), integers.lastEntry())
              .getValue());
    } else if (type instanceof Type.Pointer pointer) {
      return pointers.getOrDefault((long) pointer.space(), pointers.get(0L));
    } else if (type instanceof Type.Vector vector && !vector.scalable()) {
      var lane = width(vector.element());
      return lane == null ? null : listedOrNatural("v", lane.bits * vector.count());
    }
    var bits = Type.Simple.FLOAT_BITS.get(type.toString());
    return bits == null ? null : listedOrNatural("f", bits);
  }

  private Width listedOrNatural(String kind, long bits) {
    return new Width(
        bits, others.getOrDefault(kind + bits, Long.highestOneBit(2 * bytes(bits) - 1)));
  }

  private static long bytes(long bits) {
    return Math.max(1, (bits + 7) / 8);
  }

  private static long alignUp(long offset, long align) {
    return (offset + align - 1) / align * align;
  }
}
