package dev.irlens.codegen.amdgpu;

import com.google.common.primitives.Longs;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What LLVM takes a compute unit to have. Its figures stay the authority: this only tells which
 * resource explains them, and what to try.
 *
 * @param generation 9 for gfx90a, 11 for gfx1100
 * @param vgprs of one SIMD, for each lane
 * @param granule the VGPRs that a wave gets come in multiples of this
 * @param addressable the most VGPRs that one wave can have, with its AGPRs where they are one file
 * @param simds that share the LDS and the barriers
 * @param lds the bytes that those share
 */
record Hardware(
    int generation,
    int waveSize,
    int mostWaves,
    int vgprs,
    int granule,
    int addressable,
    Agprs agprs,
    int simds,
    int barriers,
    int lds) {

  /** Whether there are accumulation registers, and whether they take room from the VGPRs. */
  enum Agprs {
    NONE,
    SEPARATE,
    UNIFIED
  }

  static final String DYNAMIC_BLOCK = "amdgpu-dynamic-vgpr-block-size";
  static final int NAMEABLE_VGPRS = 256;
  private static final int DYNAMIC_BLOCKS = 8;
  private static final int KIB = 1024;
  private static final Pattern NAME = Pattern.compile("gfx(1\\d|[6-9]).*");
  private static final Map<String, String> OLD_NAMES =
      Map.of(
          "tahiti|pitcairn|verde|oland|hainan", "gfx600",
          "kaveri|hawaii|kabini|mullins|bonaire", "gfx700",
          "carrizo|iceland|tonga|fiji|polaris1[01]|tongapro|stoney", "gfx800");

  /** The most SGPRs for 10 waves, for 9 and so on. From gfx10 on each wave has its own. */
  private static final List<Integer> SGPR_STEPS = List.of(80, 88, 100);

  private static final List<Integer> OLD_SGPR_STEPS = List.of(48, 56, 64, 72, 80);

  /** As one function sees it, whose attributes may choose the CPU and its modes. */
  static Optional<Hardware> of(Target target, Header header) {
    var features = new ArrayList<String>();
    var cpu = Optional.ofNullable(target.cpu());
    if (target.adaptation() == null) {
      cpu = header.value("target-cpu").or(() -> Optional.ofNullable(target.cpu()));
      header.value("target-features").ifPresent(own -> features.addAll(List.of(own.split(","))));
    }
    target.arguments(List.of()).stream()
        .filter(flag -> flag.matches("--?mattr=.*"))
        .forEach(flag -> features.addAll(List.of(flag.replaceFirst(".*?=", "").split(","))));
    int block = header.numbers(DYNAMIC_BLOCK).stream().findFirst().orElse(0);
    return cpu.flatMap(name -> of(name, features, block));
  }

  static Optional<Hardware> of(String written, List<String> features, int dynamicBlock) {
    var cpu = written;
    for (var old : OLD_NAMES.entrySet()) {
      cpu = written.matches(old.getKey()) ? old.getValue() : cpu;
    }
    var name = NAME.matcher(cpu);
    if (!name.matches()) {
      return Optional.empty();
    }
    int generation = Integer.parseInt(name.group(1));
    if (cpu.matches("gfx9(0a|4\\d|50|-4-generic)")) {
      int lds = cpu.equals("gfx950") ? 160 * KIB : 64 * KIB;
      return Optional.of(new Hardware(generation, 64, 8, 512, 8, 512, Agprs.UNIFIED, 4, 16, lds));
    } else if (generation < 10) {
      var agprs = cpu.equals("gfx908") ? Agprs.SEPARATE : Agprs.NONE;
      int lds = generation == 6 ? 32 * KIB : 64 * KIB;
      return Optional.of(new Hardware(generation, 64, 10, 256, 4, 256, agprs, 4, 16, lds));
    } else if (cpu.matches("gfx125\\d|gfx12-5-generic")) {
      return Optional.of(
          new Hardware(generation, 32, 16, 1024, 16, 1024, Agprs.NONE, 4, 16, 320 * KIB));
    }
    return Optional.of(rdna(cpu, generation, features, dynamicBlock));
  }

  private static Hardware rdna(String cpu, int generation, List<String> features, int block) {
    boolean first = cpu.matches("gfx101\\d|gfx10-1-generic");
    boolean large = cpu.matches("gfx(1100|1101|1151|1200|1201)");
    int halves = features.contains("+wavefrontsize64") ? 2 : 1;
    // By default the waves of a group spread over two compute units.
    int units = features.contains("+cumode") ? 1 : 2;
    boolean dynamic = generation >= 12 && (block == 16 || block == 32);
    int granule = large ? 24 : 16;
    return new Hardware(
        generation,
        32 * halves,
        first ? 20 : 16,
        (large ? 1536 : 1024) / halves,
        dynamic ? block : (first ? 8 : granule) / halves,
        dynamic ? block * DYNAMIC_BLOCKS : NAMEABLE_VGPRS,
        Agprs.NONE,
        2 * units,
        16 * units,
        64 * KIB * units);
  }

  /** What VGPRs and AGPRs take of a SIMD together. */
  long vectorRegisters(long plain, long accumulating) {
    return agprs == Agprs.UNIFIED && accumulating > 0
        ? ceilDiv(plain, 4) * 4 + accumulating
        : Math.max(plain, accumulating);
  }

  long wavesWithVgprs(long used) {
    return Longs.constrainToRange(
        vgprs / (ceilDiv(Math.max(1, used), granule) * granule), 1, mostWaves);
  }

  /** The most that leave room for so many waves. */
  long vgprsFor(long waves) {
    return Math.min(addressable, vgprs / waves / granule * granule);
  }

  long wavesWithSgprs(long used) {
    if (generation >= 10) {
      return mostWaves;
    }
    var steps = generation >= 8 ? SGPR_STEPS : OLD_SGPR_STEPS;
    return Math.min(mostWaves, 10 - steps.stream().filter(step -> used > step).count());
  }

  /** How many waves of one group a SIMD must be able to hold. */
  long wavesOfAGroup(long size) {
    return ceilDiv(ceilDiv(size, waveSize), simds);
  }

  /** The best occupancy that groups of a size between two bounds can have with so much LDS. */
  long wavesWithGroups(long least, long most, long bytes) {
    long fitting = lds / Math.max(1, bytes);
    if (fitting == 0) {
      return 1;
    }
    long slots = (long) mostWaves * simds;
    long small = ceilDiv(least, waveSize);
    long large = ceilDiv(most, waveSize);
    long smallGroups = Math.min(fitting, groups(small));
    long withSmall = smallGroups * small;
    long withLarge = Math.min(fitting, groups(large)) * large;
    long best = withLarge;
    if (withLarge < withSmall) {
      // The small groups may grow into the slots that they leave.
      best = withSmall + smallGroups * Math.min((slots - withSmall) / smallGroups, large - small);
    }
    return Longs.constrainToRange(ceilDiv(best, simds), 1, mostWaves);
  }

  /** A group of one wave needs no barrier. */
  private long groups(long wavesEach) {
    long slots = (long) mostWaves * simds;
    return wavesEach == 1 ? slots : Math.max(1, Math.min(slots / wavesEach, barriers));
  }

  private static long ceilDiv(long number, long by) {
    return (number + by - 1) / by;
  }
}
