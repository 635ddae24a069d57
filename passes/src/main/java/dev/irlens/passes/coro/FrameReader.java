package dev.irlens.passes.coro;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.DataLayout;
import dev.irlens.model.types.Types;
import dev.irlens.passes.dead.DeadCode;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a frame from the module that CoroSplit leaves. The addresses it makes into the frame are
 * named after what they hold. They index a struct type up to LLVM 22, and count bytes in later
 * versions.
 */
final class FrameReader {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:.*\\.(?:spill|reload)|index|destroy|resume)\\.addr\\d*");
  private static final Pattern CLONE =
      Pattern.compile("\\.(?:resume|destroy|cleanup)(?:\\.\\d+)?|T[QY]\\d+_");

  /** A field while its facts are gathered. */
  private static final class Slot {
    @Nullable Type type;
    Frame.@Nullable Kind kind;
    final Map<Site, Annotated.Origin> values = new LinkedHashMap<>();

    /** Of the values that are allocas. Any other has the slot to itself. */
    final Map<Site, Long> sizes = new HashMap<>();
  }

  private final Frame bare;
  private final @Nullable Body unsplit;
  private final DataLayout unsplitLayout;
  private final Snapshot split;
  private final Annotated annotated;
  private final Snapshot source;
  private final DataLayout layout;
  private final Types types;
  private final TreeMap<Long, Slot> slots = new TreeMap<>();
  private final Set<Site> tailCalls = new LinkedHashSet<>();
  private final Optional<Inst> switchId;
  private final Type.Named frameType;
  private final Type.@Nullable Struct struct;

  FrameReader(Frame bare, Snapshot before, Snapshot split, Annotated annotated, Snapshot source) {
    this.bare = bare;
    unsplit = before.function(bare.function()).map(Body::of).orElse(null);
    unsplitLayout = new DataLayout(before);
    this.split = split;
    this.annotated = annotated;
    this.source = source;
    layout = new DataLayout(split);
    types = new Types(split);
    switchId = source.function(bare.function()).flatMap(part -> Coroutines.switchId(Body.of(part)));
    // LLVM adds a number where the module has a type of that name already.
    var stem = bare.function().plain() + ".Frame";
    frameType =
        new Type.Named(
            split
                .symbols()
                .names(Name.Space.TYPE)
                .filter(name -> name.plain().matches(Pattern.quote(stem) + "(\\.\\d+)?"))
                .max(Comparator.comparing(Name::plain))
                .orElse(Name.plain(Name.Space.TYPE, stem)));
    struct = types.struct(frameType);
  }

  Frame read() {
    var offsets = layout.of(frameType).map(DataLayout.Layout::offsets).orElse(List.of());
    for (int i = 0; struct != null && i < offsets.size(); i++) {
      slot(offsets.get(i)).type = struct.fields().get(i);
    }
    var clones = new ArrayList<Name>();
    for (var part : split.functions()) {
      var name = part.name();
      if (name == null) {
        continue;
      }
      boolean clone =
          name.plain().startsWith(bare.function().plain())
              && CLONE.matcher(name.plain().substring(bare.function().plain().length())).matches();
      if (clone) {
        clones.add(name);
      }
      if (clone || name.equals(bare.function())) {
        Body.of(part).instructions().forEach(this::visit);
      }
    }
    if (switchId.isPresent()) {
      header(switchId.get());
    }
    return new Frame(
        bare.function(), bare.size(), bare.align(), fields(), clones, List.copyOf(tailCalls));
  }

  private void visit(Inst inst) {
    var result = inst.result();
    if (inst.syntax().flags().contains("musttail")) {
      annotated.locate(inst, split).ifPresent(tailCalls::add);
    }
    if (inst.opcode() != Opcode.GETELEMENTPTR || result == null) {
      return;
    }
    var name = result.name().plain();
    var origin = annotated.ofName(name);
    var alloca =
        origin
            .filter(Annotated.Origin::exact)
            .flatMap(each -> each.site().inst(source))
            .filter(each -> each.opcode() == Opcode.ALLOCA);
    boolean intoFrame =
        struct != null
            ? frameType.equals(inst.syntax().type())
            : ADDRESS.matcher(name).matches() || alloca.isPresent();
    var offset = intoFrame ? layout.offset(inst.syntax()) : OptionalLong.empty();
    if (offset.isEmpty() || offset.getAsLong() >= bare.size()) {
      return;
    }
    var slot = slot(offset.getAsLong());
    var store =
        result.uses().stream()
            .filter(use -> use.operand() == 1)
            .map(Local.Use::user)
            .filter(user -> user != null && user.opcode() == Opcode.STORE)
            .findFirst();
    if (name.startsWith("index.addr") || name.contains(".spill.addr")) {
      slot.kind = name.startsWith("index.addr") ? Frame.Kind.INDEX : Frame.Kind.SPILL;
      slot.type =
          slot.type != null ? slot.type : store.map(each -> each.operand(0).type()).orElse(null);
      origin = origin.or(() -> store.map(each -> each.local(0)).flatMap(this::nearestOrigin));
    } else if (slot.kind == null) {
      slot.kind = Frame.Kind.ALLOCA;
    }
    if (struct == null && alloca.isPresent() && slot.kind == Frame.Kind.ALLOCA) {
      widen(slot, alloca.get());
    }
    if (slot.kind == Frame.Kind.INDEX) {
      return;
    }
    var held = origin.isPresent() ? name : realigned(result);
    origin = origin.or(() -> annotated.ofName(held));
    if (origin.isPresent()) {
      var site = origin.get().site();
      slot.values.putIfAbsent(site, origin.get());
      if (slot.kind == Frame.Kind.ALLOCA) {
        allocated(held).ifPresent(size -> slot.sizes.merge(site, size, Math::max));
      }
    }
  }

  /** The size of the alloca that an address is named after, as earlier passes left it. */
  private OptionalLong allocated(String address) {
    var name = Name.plain(Name.Space.LOCAL, address.replaceFirst("\\.reload\\.addr\\d*$", ""));
    var local = unsplit == null ? null : unsplit.local(name);
    var inst = local == null ? null : local.inst();
    return inst != null && inst.opcode() == Opcode.ALLOCA
        ? unsplitLayout.allocated(inst.syntax())
        : OptionalLong.empty();
  }

  /**
   * A value that a pass made has no name of the user's, but has a location or operands that have.
   */
  private Optional<Annotated.Origin> nearestOrigin(Local value) {
    var inst = value.inst();
    return inst == null
        ? annotated.ofName(value.name().plain())
        : annotated
            .of(inst, split)
            .or(
                () ->
                    IntStream.range(0, inst.operandCount())
                        .mapToObj(inst::local)
                        .filter(Objects::nonNull)
                        .flatMap(operand -> annotated.ofName(operand.name().plain()).stream())
                        .findFirst())
            .map(origin -> new Annotated.Origin(origin.site(), false));
  }

  /**
   * An alloca of another address space, or more aligned than the frame, is named only after its
   * address is converted.
   */
  private String realigned(Local address) {
    var value = address;
    for (int step = 0; step < 4 && value != null && !value.uses().isEmpty(); step++) {
      var user = value.uses().get(0).user();
      value = user == null ? null : user.result();
      if (user != null
          && value != null
          && (user.opcode() == Opcode.INTTOPTR || user.opcode() == Opcode.ADDRSPACECAST)) {
        return value.name().plain();
      }
    }
    return "";
  }

  private void widen(Slot slot, Inst alloca) {
    var element = requireNonNull(alloca.syntax().type());
    var type =
        alloca.operandCount() == 0 ? element : new Type.Array(alloca.operand(0).integer(), element);
    slot.type = sizeOf(type) > sizeOf(slot.type) ? type : slot.type;
  }

  private void header(Inst id) {
    for (var kind : List.of(Frame.Kind.RESUME, Frame.Kind.DESTROY)) {
      var slot = slot(kind == Frame.Kind.RESUME ? 0 : sizeOf(Type.Pointer.PLAIN));
      slot.kind = kind;
      slot.type = Type.Pointer.PLAIN;
      slot.values.clear();
    }
    var promise = id.local(2);
    while (promise != null && promise.inst() != null && DeadCode.isAddress(promise.inst(), 0)) {
      promise = promise.inst().local(0);
    }
    var alloca = promise == null ? null : promise.inst();
    if (alloca != null && alloca.opcode() == Opcode.ALLOCA) {
      // The promise comes first after the header, as llvm.coro.promise relies on.
      long align =
          Attribute.find(alloca.syntax().attributes(), "align")
              .map(Attribute::value)
              .map(Long::parseLong)
              .or(() -> layout.of(alloca.syntax().type()).map(DataLayout.Layout::align))
              .orElse(1L);
      var site = Site.of(bare.function(), alloca);
      var slot =
          slots.values().stream()
              .filter(each -> each.values.containsKey(site))
              .findFirst()
              .orElseGet(() -> slot((2 * sizeOf(Type.Pointer.PLAIN) + align - 1) / align * align));
      slot.kind = Frame.Kind.PROMISE;
      slot.values.putIfAbsent(site, new Annotated.Origin(site, true));
      if (slot.type == null) {
        widen(slot, alloca);
      }
    }
  }

  private List<Frame.Field> fields() {
    var fields = new ArrayList<Frame.Field>();
    long end = 0;
    for (var entry : slots.entrySet()) {
      long offset = entry.getKey();
      var slot = entry.getValue();
      long room =
          Math.min(bare.size(), requireNonNullElse(slots.higherKey(offset), bare.size())) - offset;
      long size = slot.type == null ? room : Math.min(room, sizeOf(slot.type));
      boolean filler =
          slot.kind == null
              && slot.type instanceof Type.Array array
              && array.element().equals(new Type.Int(8));
      if (size > 0 && !filler) {
        pad(fields, end, offset);
        fields.add(
            new Frame.Field(
                offset,
                size,
                kindOf(slot),
                slot.type == null ? "" : slot.type.toString(),
                values(slot, size)));
        end = offset + size;
      }
    }
    pad(fields, end, bare.size());
    return fields;
  }

  private static List<Frame.Value> values(Slot slot, long size) {
    var values = new ArrayList<Frame.Value>();
    for (var origin : slot.values.values()) {
      long own = Math.min(size, slot.sizes.getOrDefault(origin.site(), size));
      values.add(new Frame.Value(origin.site(), origin.exact(), own));
    }
    return values;
  }

  /**
   * A field that nothing addresses is the index of a coroutine that never stores it, or an alloca
   * without users.
   */
  private Frame.Kind kindOf(Slot slot) {
    if (slot.kind == null
        && switchId.isPresent()
        && slot.type instanceof Type.Int
        && slots.values().stream().noneMatch(each -> each.kind == Frame.Kind.INDEX)) {
      slot.kind = Frame.Kind.INDEX;
    }
    return requireNonNullElse(slot.kind, Frame.Kind.ALLOCA);
  }

  private static void pad(List<Frame.Field> fields, long from, long to) {
    if (to > from) {
      fields.add(new Frame.Field(from, to - from, Frame.Kind.PADDING, "", List.of()));
    }
  }

  private long sizeOf(@Nullable Type type) {
    return layout.of(type).map(DataLayout.Layout::size).orElse(0L);
  }

  private Slot slot(long offset) {
    return slots.computeIfAbsent(offset, none -> new Slot());
  }
}
