package dev.irlens.codegen.amdgpu;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.RegisterLimit;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Target;
import dev.irlens.model.ir.Quoted;
import java.util.List;
import java.util.Optional;

/**
 * What decides how many vector registers a function may use.
 *
 * @param requested by {@code amdgpu-num-vgpr}; 0 if it is not set
 */
record Budget(Hardware hardware, Launch launch, int requested, long lds) {
  static final String VGPRS = "amdgpu-num-vgpr";

  static Optional<Budget> of(Target target, Header header, Resources resources) {
    return of(target, header, resources.orZero(Figure.LDS_BYTES));
  }

  /** The limit of a function that has no figures yet. */
  static Optional<RegisterLimit> withoutLds(Target target, Header header) {
    return of(target, header, 0).map(budget -> budget.limit(List.of()));
  }

  private static Optional<Budget> of(Target target, Header header, long lds) {
    int requested = header.numbers(VGPRS).stream().findFirst().orElse(0);
    return Hardware.of(target, header)
        .map(hardware -> new Budget(hardware, Launch.of(header, hardware), requested, lds));
  }

  Budget with(Launch other) {
    return new Budget(hardware, other, 0, lds);
  }

  /** The waves that a SIMD has to hold: those of one group, or more if the function demands it. */
  long waves() {
    long ofAGroup = Math.min(hardware.wavesOfAGroup(launch.mostSize()), wavesWithLds());
    return honoursDemand(ofAGroup) ? launch.leastWaves() : ofAGroup;
  }

  /** VGPRs, with the AGPRs where those are one file. */
  long registers() {
    long most = hardware.vgprsFor(waves());
    if (requested <= 0) {
      return most;
    }
    long asked = hardware.agprs() == Hardware.Agprs.UNIFIED ? 2L * requested : requested;
    boolean capped = launch.mostWaves() > 0 && launch.mostWaves() < hardware.mostWaves();
    long least = capped ? hardware.vgprsFor(launch.mostWaves() + 1) + 1 : 0;
    return Math.min(most, Math.max(asked, least));
  }

  RegisterLimit limit(Resources resources) {
    // A callee may take more than its caller's share, and other versions have other rules.
    long used =
        hardware.vectorRegisters(resources.orZero(Figure.VGPRS), resources.orZero(Figure.AGPRS));
    long registers = registers();
    long others = Math.min(wavesWithLds(), hardware.wavesWithSgprs(resources.orZero(Figure.SGPRS)));
    long most = launch.mostWaves() > 0 ? Math.min(others, launch.mostWaves()) : others;
    var steps =
        resources.isKernel()
            ? RegisterLimit.steps(
                Math.max(registers, used),
                amount -> Math.min(most, hardware.wavesWithVgprs(amount)))
            : List.<RegisterLimit.Step>of();
    return limit(steps);
  }

  private RegisterLimit limit(List<RegisterLimit.Step> steps) {
    long registers = registers();
    long spare = hardware.agprs() == Hardware.Agprs.SEPARATE ? registers : 0;
    return new RegisterLimit(registers, spare, sentence(registers), steps, Occupancy.Unit.WAVE);
  }

  private String sentence(long registers) {
    var amount =
        switch (hardware.agprs()) {
          case NONE -> registers + " VGPRs";
          case SEPARATE -> registers + " VGPRs and as many AGPRs";
          case UNIFIED -> registers + " VGPRs and AGPRs together";
        };
    if (registers == hardware.addressable()) {
      return amount
          + (registers < Hardware.NAMEABLE_VGPRS
              ? " are all that its dynamic blocks hold"
              : " are the most that a wave can have");
    }
    var cause = "A work-group size of " + launch.mostSize();
    if (registers < hardware.vgprsFor(waves())) {
      cause = Quoted.of(VGPRS) + "=" + Quoted.of("" + requested);
    } else if (waves() > hardware.wavesOfAGroup(launch.mostSize())) {
      cause = "Its demand for " + Occupancy.Unit.WAVE.perPlace(waves());
    }
    return cause + " limits it to " + amount;
  }

  private boolean honoursDemand(long ofAGroup) {
    return launch.leastWaves() >= ofAGroup && launch.leastWaves() <= wavesWithLds();
  }

  private long wavesWithLds() {
    return hardware.wavesWithGroups(launch.leastSize(), launch.mostSize(), lds);
  }
}
