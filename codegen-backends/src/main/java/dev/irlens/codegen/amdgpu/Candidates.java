package dev.irlens.codegen.amdgpu;

import com.google.common.collect.Lists;
import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Reach;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Tuning;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The changes to a kernel's attributes that bear on its registers and its occupancy.
 *
 * @param callees those that are not inlined, and that nothing else can call
 */
record Candidates(Job job, Header header, Budget budget, List<Name> callees) {
  private static final List<Integer> SIZES = List.of(768, 512, 256, 128, 64);
  private static final String STRATEGY = "amdgpu-sched-strategy";
  private static final String FEATURES = "target-features";
  private static final int MOST_HIGHER_DEMANDS = 2;

  List<Candidate> all(Resources kernel) {
    var all = new ArrayList<Candidate>();
    strategy("iterative-maxocc", Candidate.Aim.FEWER_SPILLS).ifPresent(all::add);
    strategy("iterative-minreg", Candidate.Aim.FEWER_SPILLS).ifPresent(all::add);
    strategy("max-ilp", Candidate.Aim.SPEED).ifPresent(all::add);
    strategy("max-memory-clause", Candidate.Aim.SPEED).ifPresent(all::add);
    all.addAll(roomier());
    largerBlocks().ifPresent(all::add);
    all.addAll(tighter(kernel));
    all.addAll(fuller(kernel));
    waveSize().ifPresent(all::add);
    return all;
  }

  /** A kernel that is launched with just so many work-items. */
  static Optional<Candidate> exactSize(Header header, int size) {
    var values = Map.of(Launch.GROUP_SIZE, size + "," + size);
    return required(
        header,
        size,
        Candidate.ofAttributes(
            Candidate.Kind.GROUP_SIZE,
            Candidate.Aim.SPEED,
            header.function(),
            values,
            List.of(),
            exactly(size)));
  }

  private Optional<Candidate> strategy(String name, Candidate.Aim aim) {
    if (header.value(STRATEGY).filter(name::equals).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        Candidate.ofAttributes(
                Candidate.Kind.SCHEDULING,
                aim,
                header.function(),
                Map.of(STRATEGY, name),
                List.of(),
                "is then scheduled differently, which may be slower")
            .alsoOn(callees));
  }

  /** For each larger share of the registers, the least that has to change to get it. */
  private List<Candidate> roomier() {
    var found = new ArrayList<Candidate>();
    var launch = budget.launch();
    long registers = budget.registers();
    for (int waves = (int) budget.waves(); waves >= 1; waves--) {
      var other = launchFor(waves).orElse(null);
      if (other != null && budget.with(other).registers() > registers) {
        registers = budget.with(other).registers();
        change(launch, other).ifPresent(found::add);
      }
    }
    return found;
  }

  private Optional<Launch> launchFor(int waves) {
    var own = budget.launch();
    var launch = own.leastWaves() > waves ? own.withLeastWaves(waves) : own;
    if (budget.with(launch).waves() <= waves) {
      return Optional.of(launch);
    }
    return SIZES.stream()
        .filter(size -> size < launch.mostSize())
        .map(launch::withMostSize)
        .filter(each -> budget.with(each).waves() <= waves)
        .findFirst();
  }

  private Optional<Candidate> change(Launch from, Launch to) {
    var values = new LinkedHashMap<String, String>();
    boolean resized = to.mostSize() != from.mostSize();
    boolean fixed = !header.requiredGroupSize().isEmpty() || to.leastSize() == to.mostSize();
    if (resized) {
      values.put(Launch.GROUP_SIZE, (fixed ? to.withSize(to.mostSize()) : to).sizes());
    }
    if (to.leastWaves() != from.leastWaves()) {
      values.put(Launch.WAVES, to.waves());
    }
    var obligation =
        "may then run with as few as " + Occupancy.Unit.WAVE.perPlace(budget.with(to).waves());
    if (resized) {
      obligation =
          fixed
              ? exactly(to.mostSize())
              : "must then be launched with at most " + to.mostSize() + " work-items per group";
    }
    var candidate =
        Candidate.ofAttributes(
                resized ? Candidate.Kind.GROUP_SIZE : Candidate.Kind.REGISTERS,
                Candidate.Aim.FEWER_SPILLS,
                header.function(),
                values,
                budget.requested() > 0 ? List.of(Budget.VGPRS) : List.of(),
                obligation)
            .alsoOn(notFollowing(values.keySet()));
    return resized ? required(header, to.mostSize(), candidate) : Optional.of(candidate);
  }

  /** A full pipeline hands a kernel's bounds on to the callees that have none of their own yet. */
  private List<Name> notFollowing(Set<String> keys) {
    return callees.stream()
        .filter(
            callee ->
                !job.pipeline().isStandard()
                    || keys.stream()
                        .anyMatch(key -> new Header(job.snapshot(), callee).value(key).isPresent()))
        .toList();
  }

  private static String exactly(int size) {
    return Candidate.exactly(size + " work-items per group");
  }

  private Optional<Candidate> largerBlocks() {
    if (budget.hardware().addressable() >= Hardware.NAMEABLE_VGPRS) {
      return Optional.empty();
    }
    return Optional.of(
        Candidate.ofAttributes(
                Candidate.Kind.REGISTERS,
                Candidate.Aim.FEWER_SPILLS,
                header.function(),
                Map.of(Hardware.DYNAMIC_BLOCK, "32"),
                List.of(),
                "must then be dispatched with dynamic blocks of 32 VGPRs")
            .alsoOn(callees));
  }

  /** Other sizes of a group, with which its LDS or its barrier serves more waves. */
  private List<Candidate> fuller(Resources kernel) {
    var occupancy = kernel.occupancy();
    var found = new ArrayList<Candidate>();
    var ofGroups = EnumSet.of(Occupancy.Limit.SHARED_MEMORY, Occupancy.Limit.WORK_GROUP_SIZE);
    if (occupancy == null || !ofGroups.contains(occupancy.limitedBy())) {
      return found;
    }
    long waves = occupancy.resident();
    for (int size : Lists.reverse(SIZES)) {
      long after = budget.hardware().wavesWithGroups(size, size, budget.lds());
      if (after > waves && found.size() < MOST_HIGHER_DEMANDS) {
        waves = after;
        exactSize(header, size).ifPresent(found::add);
      }
    }
    return found;
  }

  private static Optional<Candidate> required(Header header, int size, Candidate candidate) {
    if (header.requiredGroupSize().isEmpty()) {
      return Optional.of(candidate);
    }
    var sizes = Candidate.resized(header.requiredGroupSize(), size);
    return sizes.isEmpty()
        ? Optional.empty()
        : Optional.of(candidate.requiring(header.function(), sizes));
  }

  /** Demands for more waves than the registers now allow. */
  private List<Candidate> tighter(Resources kernel) {
    var occupancy = kernel.occupancy();
    var found = new ArrayList<Candidate>();
    if (occupancy == null
        || occupancy.limitedBy() != Occupancy.Limit.REGISTERS
        || kernel.orZero(Figure.VGPR_SPILLS) + kernel.orZero(Figure.CALLEE_SPILLS) > 0) {
      return found;
    }
    var hardware = budget.hardware();
    for (long waves = occupancy.resident() + 1;
        waves <= hardware.mostWaves() && found.size() < MOST_HIGHER_DEMANDS;
        waves++) {
      if (hardware.wavesWithVgprs(hardware.vgprsFor(waves)) == waves) {
        var obligation = "then has at most " + hardware.vgprsFor(waves) + " vector registers";
        found.add(
            Candidate.ofAttributes(
                Candidate.Kind.REGISTERS,
                Candidate.Aim.SPEED,
                header.function(),
                Map.of(Launch.WAVES, "" + waves),
                List.of(),
                obligation));
      }
    }
    return found;
  }

  /** Callees would have to change too, and a retargeted module loses its features. */
  private Optional<Candidate> waveSize() {
    var hardware = budget.hardware();
    boolean calls =
        Reach.of(job.snapshot(), header.function()).keySet().stream()
            .anyMatch(
                name ->
                    !name.isIntrinsic()
                        && new Header(job.snapshot(), name).signature().isPresent());
    boolean byFlag =
        job.target().arguments(List.of()).stream().anyMatch(flag -> flag.contains("wavefrontsize"));
    if (hardware.generation() < 10
        || hardware.addressable() > Hardware.NAMEABLE_VGPRS
        || calls
        || byFlag
        || job.target().adaptation() != null) {
      return Optional.empty();
    }
    int other = hardware.waveSize() == 32 ? 64 : 32;
    var features = new ArrayList<>(List.of(header.value(FEATURES).orElse("").split(",")));
    features.removeIf(feature -> feature.isEmpty() || feature.contains("wavefrontsize"));
    features.add("+wavefrontsize" + other);
    var attribute = Quoted.of(FEATURES) + "=" + Quoted.of(String.join(",", features));
    return Optional.of(
        new Candidate(
            Candidate.Kind.WAVE_SIZE,
            other == 32 ? Candidate.Aim.FEWER_SPILLS : Candidate.Aim.SPEED,
            "waves of " + other + " lanes",
            "Use waves of " + other + " lanes",
            "must then not count on " + hardware.waveSize() + " lanes, as ballots and shuffles do",
            List.of(new Tuning.Attributes(header.function(), List.of(attribute), List.of()))));
  }
}
