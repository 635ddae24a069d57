package dev.irlens.codegen.amdgpu;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Target;
import dev.irlens.model.ir.Quoted;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the resource that explains LLVM's occupancy of a kernel, and how much of it would give
 * more.
 *
 * @param vgprs with the AGPRs, as they take room on a SIMD
 * @param largestGroupOnly whether LDS is counted for the largest group, as before LLVM 20, and not
 *     for the best one
 */
record Residency(
    Hardware hardware, Launch launch, long vgprs, long sgprs, long lds, boolean largestGroupOnly) {
  private static final List<Integer> USUAL_SIZES = List.of(256, 128, 512, 64);
  private static final int WORD = 4;

  /**
   * An occupancy whose next step is yet to be confirmed, and for an amount the kernel that would.
   */
  record Explained(Occupancy occupancy, @Nullable Probe probe) {}

  /** None where no resource explains the figure, as on a GPU that is not known here. */
  static Optional<Explained> explain(Target target, Header header, Map<Figure, Long> figures) {
    var hardware = Hardware.of(target, header).orElse(null);
    var waves = figures.get(Figure.OCCUPANCY);
    if (hardware == null || waves == null) {
      return Optional.empty();
    }
    var launch = Launch.of(header, hardware);
    long agprs = figures.getOrDefault(Figure.AGPRS, 0L);
    long vgprs = hardware.vectorRegisters(figures.getOrDefault(Figure.VGPRS, 0L), agprs);
    long sgprs = figures.getOrDefault(Figure.SGPRS, 0L);
    long lds = figures.getOrDefault(Figure.LDS_BYTES, 0L);
    var newer = new Residency(hardware, launch, vgprs, sgprs, lds, false);
    var older = new Residency(hardware, launch, vgprs, sgprs, lds, true);
    if (newer.waves() == waves) {
      return Optional.of(newer.byResources(header, figures));
    } else if (newer.waves() > waves && launch.mostWaves() > 0 && launch.mostWaves() <= waves) {
      return Optional.of(newer.byAttribute(waves));
    }
    return older.waves() == waves
        ? Optional.of(older.byResources(header, figures))
        : Optional.empty();
  }

  long waves() {
    return Math.min(
        withLds(lds), Math.min(hardware.wavesWithVgprs(vgprs), hardware.wavesWithSgprs(sgprs)));
  }

  private long withLds(long bytes) {
    long least = largestGroupOnly ? launch.mostSize() : launch.leastSize();
    return hardware.wavesWithGroups(least, launch.mostSize(), bytes);
  }

  private Explained byAttribute(long waves) {
    var step = new Occupancy.Step(waves(), Map.of(Occupancy.Limit.ATTRIBUTE, 0L), "leaving it out");
    var cause = Quoted.of(Launch.WAVES) + "=" + Quoted.of(launch.waves());
    return new Explained(occupancy(waves, Occupancy.Limit.ATTRIBUTE, cause, step), null);
  }

  private Explained byResources(Header header, Map<Figure, Long> figures) {
    long waves = waves();
    if (waves == hardware.mostWaves()) {
      return new Explained(occupancy(waves, Occupancy.Limit.NOTHING, "", null), null);
    } else if (withLds(0) == waves) {
      return byGroupSize();
    }
    var causes = new LinkedHashMap<Occupancy.Limit, String>();
    var bounds = new LinkedHashMap<Occupancy.Limit, Long>();
    if (withLds(lds) == waves) {
      causes.put(Occupancy.Limit.SHARED_MEMORY, Occupancy.number(lds) + " bytes of LDS");
      bounds.put(Occupancy.Limit.SHARED_MEMORY, ldsFor(waves + 1));
    }
    if (hardware.wavesWithVgprs(vgprs) == waves) {
      causes.put(Occupancy.Limit.REGISTERS, vectorCause(figures, hardware.vgprsFor(waves + 1)));
      bounds.put(Occupancy.Limit.REGISTERS, hardware.vgprsFor(waves + 1));
    }
    if (hardware.wavesWithSgprs(sgprs) == waves) {
      causes.put(Occupancy.Limit.SCALAR_REGISTERS, sgprs + " SGPRs");
      bounds.put(Occupancy.Limit.SCALAR_REGISTERS, sgprsFor(waves + 1));
    }
    var after =
        new Residency(
            hardware,
            launch,
            bounds.getOrDefault(Occupancy.Limit.REGISTERS, vgprs),
            bounds.getOrDefault(Occupancy.Limit.SCALAR_REGISTERS, sgprs),
            bounds.getOrDefault(Occupancy.Limit.SHARED_MEMORY, lds),
            largestGroupOnly);
    var amounts = bounds.values().stream().map(Occupancy::number).collect(joining(" and "));
    boolean bothFiles =
        bounds.containsKey(Occupancy.Limit.REGISTERS) && bothExceed(figures, after.vgprs);
    var step =
        new Occupancy.Step(
            after.waves(), bounds, amounts + (bothFiles ? " or less of each" : " or less"));
    var first = causes.keySet().iterator().next();
    return new Explained(
        occupancy(waves, first, String.join(" and ", causes.values()), step),
        after.probe(header, bounds));
  }

  private String vectorCause(Map<Figure, Long> figures, long bound) {
    long agprs = figures.getOrDefault(Figure.AGPRS, 0L);
    if (hardware.agprs() == Hardware.Agprs.UNIFIED && agprs > 0) {
      return vgprs + " VGPRs and AGPRs";
    } else if (bothExceed(figures, bound)) {
      return figures.get(Figure.VGPRS) + " VGPRs and " + agprs + " AGPRs";
    }
    return vgprs + (agprs == vgprs ? " AGPRs" : " VGPRs");
  }

  private boolean bothExceed(Map<Figure, Long> figures, long bound) {
    return hardware.agprs() == Hardware.Agprs.SEPARATE
        && Math.min(figures.getOrDefault(Figure.VGPRS, 0L), figures.getOrDefault(Figure.AGPRS, 0L))
            > bound;
  }

  private Explained byGroupSize() {
    var limit = Occupancy.Limit.WORK_GROUP_SIZE;
    var cause = "a work-group size of " + launch.mostSize();
    for (int size : USUAL_SIZES) {
      var after =
          new Residency(hardware, launch.withSize(size), vgprs, sgprs, lds, largestGroupOnly);
      if (after.waves() > waves()) {
        var step =
            new Occupancy.Step(after.waves(), Map.of(limit, (long) size), "a size of " + size);
        return new Explained(occupancy(waves(), limit, cause, step), null);
      }
    }
    return new Explained(occupancy(waves(), limit, cause, null), null);
  }

  /**
   * A kernel with these amounts. Those that were not asked about are at the most that is as good.
   */
  private Probe probe(Header header, Map<Occupancy.Limit, Long> promised) {
    long sgprsAsGood = hardware.wavesWithSgprs(sgprs) == hardware.mostWaves() ? 0 : sgprs;
    return new Probe(
        Probe.attributes(header, launch),
        hardware.vgprsFor(hardware.wavesWithVgprs(vgprs)),
        hardware.agprs() == Hardware.Agprs.UNIFIED,
        promised.getOrDefault(Occupancy.Limit.SCALAR_REGISTERS, sgprsAsGood),
        lds);
  }

  private long ldsFor(long waves) {
    for (long groups = 1; groups <= (long) hardware.mostWaves() * hardware.simds(); groups++) {
      long bytes = hardware.lds() / groups / WORD * WORD;
      if (withLds(bytes) >= waves) {
        return bytes;
      }
    }
    return 0;
  }

  private long sgprsFor(long waves) {
    long most = sgprs;
    while (most > 0 && hardware.wavesWithSgprs(most) < waves) {
      most--;
    }
    return most;
  }

  private Occupancy occupancy(
      long waves, Occupancy.Limit limit, String cause, Occupancy.@Nullable Step next) {
    return new Occupancy(
        waves, hardware.mostWaves(), Occupancy.Unit.WAVE, limit, cause, next, null, "");
  }
}
