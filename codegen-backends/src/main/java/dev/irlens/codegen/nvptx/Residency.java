package dev.irlens.codegen.nvptx;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Occupancy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what limits the warps of a kernel, and how much of it would give more. */
record Residency(Multiprocessor processor, Bounds bounds, long registers, long shared) {
  private static final List<Integer> USUAL_SIZES = List.of(256, 128, 512, 64);

  Occupancy explain() {
    long threads = bounds.blockSize();
    long warps = processor.warps(registers, shared, threads);
    long blocks = warps / Multiprocessor.warpsOf(threads);
    if (warps == processor.mostWarps()) {
      return occupancy(Occupancy.Limit.NOTHING, "", null);
    } else if (processor.blocksBySize(threads) == blocks) {
      return byBlockSize(warps);
    }
    var causes = new LinkedHashMap<Occupancy.Limit, String>();
    var amounts = new LinkedHashMap<Occupancy.Limit, Long>();
    if (processor.blocksByShared(shared) == blocks) {
      causes.put(
          Occupancy.Limit.SHARED_MEMORY, Occupancy.number(shared) + " bytes of shared memory");
      amounts.put(Occupancy.Limit.SHARED_MEMORY, processor.sharedFor(blocks + 1));
    }
    if (processor.blocksByRegisters(registers, threads) == blocks) {
      causes.put(Occupancy.Limit.REGISTERS, registers + " registers");
      amounts.put(Occupancy.Limit.REGISTERS, processor.registersFor(blocks + 1, threads));
    }
    long after =
        processor.warps(
            amounts.getOrDefault(Occupancy.Limit.REGISTERS, registers),
            amounts.getOrDefault(Occupancy.Limit.SHARED_MEMORY, shared),
            threads);
    var condition =
        amounts.values().stream().map(Occupancy::number).collect(joining(" and ", "", " or less"));
    return occupancy(
        causes.keySet().iterator().next(),
        String.join(" and ", causes.values()),
        new Occupancy.Step(after, amounts, condition));
  }

  private Occupancy byBlockSize(long warps) {
    var limit = Occupancy.Limit.WORK_GROUP_SIZE;
    var cause = "a block size of " + bounds.blockSize();
    for (int size : USUAL_SIZES) {
      long after = processor.warps(registers, shared, size);
      if (after > warps) {
        return occupancy(
            limit,
            cause,
            new Occupancy.Step(after, Map.of(limit, (long) size), "a size of " + size));
      }
    }
    return occupancy(limit, cause, null);
  }

  private Occupancy occupancy(Occupancy.Limit limit, String cause, Occupancy.@Nullable Step next) {
    long warps = processor.warps(registers, shared, bounds.blockSize());
    return new Occupancy(
        warps,
        processor.mostWarps(),
        Occupancy.Unit.WARP,
        limit,
        cause,
        next,
        bounds.blockSize(),
        bounds.assumption() + (warps == 0 ? " No such block fits, so the launch fails." : ""));
  }
}
