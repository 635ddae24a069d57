package dev.irlens.codegen.amdgpu;

import com.google.common.collect.Iterables;
import dev.irlens.codegen.backend.CountedFunction;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out which virtual registers make up LLVM's counts. It prints those only at the ends of each
 * block, and does not tell VGPRs from AGPRs.
 */
final class LiveLanes {
  private static final long LOW_HALVES = 0x5555_5555_5555_5555L;
  private static final int LONGEST_CHAIN_OF_COPIES = 4;

  /** An instruction by its place. */
  private record At(int block, int index) {}

  /** Some live lanes, with how many registers of each kind they take. */
  private final class Live {
    final Map<Integer, Long> masks = new TreeMap<>();
    int vgprs;
    int agprs;

    Live(Map<Integer, Long> start) {
      start.forEach(this::set);
    }

    long get(int register) {
      return masks.getOrDefault(register, 0L);
    }

    void set(int register, long mask) {
      var kind = dump.kinds().getOrDefault(register, Figure.SGPRS);
      int change = Long.bitCount(covered(mask)) - Long.bitCount(covered(get(register)));
      vgprs += kind == Figure.VGPRS ? change : 0;
      agprs += kind == Figure.AGPRS ? change : 0;
      if (mask == 0 || kind == Figure.SGPRS) {
        masks.remove(register);
      } else {
        masks.put(register, mask);
      }
    }
  }

  /** Hears of the two moments of each instruction: as it writes, and then as it reads. */
  private interface Moments {
    void at(int index, Live live, boolean written);
  }

  private final PressureDump dump;
  private final List<At> places = new ArrayList<>();
  private final Hardware.Agprs agprs;
  private final Map<Integer, List<At>> writers = new HashMap<>();

  LiveLanes(PressureDump dump, Hardware.Agprs agprs) {
    this.dump = dump;
    this.agprs = agprs;
  }

  /** None for a function without instructions. */
  Optional<MachinePressure> pressure() {
    var points = new ArrayList<MachinePressure.Point>();

    int peak = 0;
    for (int block = 0; block < dump.blocks().size(); block++) {
      var own = points(dump.blocks().get(block));
      for (int index = 0; index < own.size(); index++) {
        var at = new At(block, index);
        instruction(at)
            .writes()
            .forEach(
                lanes ->
                    writers.computeIfAbsent(lanes.register(), none -> new ArrayList<>()).add(at));
        points.add(own.get(index));
        places.add(at);
        peak = own.get(index).registers() > points.get(peak).registers() ? points.size() - 1 : peak;
      }
    }
    return points.isEmpty()
        ? Optional.empty()
        : Optional.of(new MachinePressure(points, peak, liveAt(places.get(peak)), 0, ""));
  }

  /** The virtual registers that count at one of the points that {@link #pressure} has given. */
  List<CountedFunction.Held> heldAt(int point) {
    var at = places.get(point);
    var most = new TreeMap<Integer, Integer>();
    walk(
        dump.blocks().get(at.block),
        (index, live, written) -> {
          if (index == at.index) {
            var here = new TreeMap<Integer, Integer>();
            live.masks.forEach(
                (register, mask) -> here.put(register, Long.bitCount(covered(mask))));
            here.keySet().removeIf(register -> dump.kinds().get(register) == uncounted(live));
            if (sum(here) > sum(most)) {
              most.clear();
              most.putAll(here);
            }
          }
        });
    var held = new ArrayList<CountedFunction.Held>();
    most.forEach(
        (register, count) -> {
          var first = Iterables.getFirst(writers.getOrDefault(register, List.of()), null);
          int result =
              first == null
                  ? 0
                  : Iterables.indexOf(
                      instruction(first).writes(), lanes -> lanes.register() == register);
          held.add(new CountedFunction.Held(places.indexOf(first), result, count));
        });
    return held;
  }

  private static int sum(Map<Integer, Integer> counts) {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Where the two files are apart, the count is of the fuller one. */
  private @Nullable Figure uncounted(Live live) {
    if (agprs == Hardware.Agprs.UNIFIED) {
      return null;
    }
    return live.agprs > live.vgprs ? Figure.VGPRS : Figure.AGPRS;
  }

  private List<MachinePressure.Point> points(PressureDump.MachineBlock block) {
    int size = block.instructions().size();
    int[] plain = new int[size];
    int[] accumulating = new int[size];
    int[] both = new int[size];
    walk(
        block,
        (index, live, written) -> {
          plain[index] = Math.max(plain[index], live.vgprs);
          accumulating[index] = Math.max(accumulating[index], live.agprs);
          both[index] = Math.max(both[index], live.vgprs + live.agprs);
        });
    var points = new ArrayList<MachinePressure.Point>();
    // What the back end adds has no location, and counts for its neighbour.
    var site =
        block.instructions().stream()
            .map(PressureDump.Instruction::site)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    for (int i = 0; i < size; i++) {
      var instruction = block.instructions().get(i);
      site = instruction.site() == null ? site : instruction.site();
      boolean mixed = accumulating[i] > 0;
      var kinds =
          Map.of(
              Figure.VGPRS,
              mixed ? plain[i] : instruction.vector(),
              Figure.AGPRS,
              accumulating[i],
              Figure.SGPRS,
              instruction.scalar());
      points.add(
          new MachinePressure.Point(
              site,
              mixed && agprs == Hardware.Agprs.UNIFIED ? both[i] : instruction.vector(),
              kinds));
    }
    return points;
  }

  /** From the end of a block to its start. */
  private void walk(PressureDump.MachineBlock block, Moments moments) {
    var reads = definedReads(block);
    var live = new Live(block.liveOut());
    for (int i = block.instructions().size() - 1; i >= 0; i--) {
      var writes = block.instructions().get(i).writes();
      writes.forEach(
          lanes -> live.set(lanes.register(), live.get(lanes.register()) | lanes.mask()));
      moments.at(i, live, true);
      writes.forEach(
          lanes -> live.set(lanes.register(), live.get(lanes.register()) & ~lanes.mask()));
      reads.get(i).forEach((register, mask) -> live.set(register, live.get(register) | mask));
      var before = new HashMap<Integer, Long>();
      for (var lanes : writes) {
        if (lanes.early()) {
          before.putIfAbsent(lanes.register(), live.get(lanes.register()));
          live.set(lanes.register(), live.get(lanes.register()) | lanes.mask());
        }
      }
      moments.at(i, live, false);
      before.forEach(live::set);
    }
  }

  /** An instruction may read a tuple of which only some lanes hold anything. */
  private static List<Map<Integer, Long>> definedReads(PressureDump.MachineBlock block) {
    var defined = new HashMap<>(block.liveIn());
    var all = new ArrayList<Map<Integer, Long>>();
    for (var instruction : block.instructions()) {
      var reads = new HashMap<Integer, Long>();
      for (var lanes : instruction.reads()) {
        reads.merge(
            lanes.register(),
            lanes.mask() & defined.getOrDefault(lanes.register(), 0L),
            (a, b) -> a | b);
      }
      all.add(reads);
      instruction.writes().stream()
          .filter(PressureDump.Lanes::fresh)
          .forEach(lanes -> defined.remove(lanes.register()));
      instruction
          .writes()
          .forEach(lanes -> defined.merge(lanes.register(), lanes.mask(), (a, b) -> a | b));
    }
    return all;
  }

  private List<List<Site>> liveAt(At peak) {
    var most = new ArrayList<List<Site>>();
    walk(
        dump.blocks().get(peak.block),
        (index, live, written) -> {
          if (index == peak.index) {
            var here = writersOf(live, new At(peak.block, written ? index + 1 : index));
            if (here.size() > most.size()) {
              most.clear();
              most.addAll(here);
            }
          }
        });
    return most;
  }

  private List<List<Site>> writersOf(Live live, At before) {
    var uncounted = uncounted(live);
    var all = new ArrayList<List<Site>>();
    live.masks.forEach(
        (register, mask) -> {
          for (long rest = covered(mask);
              rest != 0 && dump.kinds().get(register) != uncounted;
              rest &= rest - 1) {
            var sites = new LinkedHashSet<Site>();
            addWriters(register, Long.numberOfTrailingZeros(rest), before, 0, sites);
            all.add(List.copyOf(sites));
          }
        });
    return all;
  }

  /** The last write of a lane in the block, or else each of its writes. */
  private void addWriters(int register, int lane, At before, int copies, Set<Site> sites) {
    var all =
        writers.getOrDefault(register, List.of()).stream()
            .filter(at -> writes(instruction(at), register, lane))
            .toList();
    var earlier =
        all.stream().filter(at -> at.block == before.block && at.index < before.index).toList();
    for (var at : earlier.isEmpty() ? all : List.of(Iterables.getLast(earlier))) {
      var instruction = instruction(at);

      if (instruction.copies() && copies < LONGEST_CHAIN_OF_COPIES) {
        var source = instruction.reads().get(0);
        int offset = firstLane(source.mask()) - firstLane(instruction.writes().get(0).mask());
        addWriters(source.register(), lane + offset, at, copies + 1, sites);
      }
      // A copy has the location of its user, which is not what it holds.
      if (instruction.site() != null && !instruction.copies()) {
        sites.add(instruction.site());
      }
    }
  }

  private static boolean writes(PressureDump.Instruction instruction, int register, int lane) {
    return instruction.writes().stream()
        .anyMatch(lanes -> lanes.register() == register && (lanes.mask() >>> lane & 3) != 0);
  }

  private static int firstLane(long mask) {
    return Long.numberOfTrailingZeros(covered(mask));
  }

  /** One bit for each register of which a half is in the mask. */
  private static long covered(long mask) {
    return (mask | mask >>> 1) & LOW_HALVES;
  }

  private PressureDump.Instruction instruction(At at) {
    return dump.blocks().get(at.block).instructions().get(at.index);
  }
}
