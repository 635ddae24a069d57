package dev.irlens.codegen.nvptx;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Resources;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The changes to a kernel's launch bounds that bear on its registers. */
record Candidates(Header header, Bounds bounds, Multiprocessor processor) {
  private static final String REGISTERS = "nvvm.maxnreg";
  private static final String BLOCKS = "nvvm.minctasm";
  private static final String MOST_THREADS = "nvvm.maxntid";
  private static final String THREADS = "nvvm.reqntid";
  private static final List<Integer> SIZES = List.of(768, 512, 384, 256);
  private static final List<Integer> AMOUNTS =
      List.of(40, 48, 64, 80, 96, 128, 168, Multiprocessor.MOST_REGISTERS);

  List<Candidate> all(Resources kernel) {
    var all = new ArrayList<Candidate>();
    long used = kernel.orZero(Figure.REGISTERS);
    if (kernel.orZero(Figure.SPILL_STORE_BYTES) + kernel.orZero(Figure.CALLEE_SPILL_STORE_BYTES)
        > 0) {
      all.addAll(moreRegisters(used));
      all.addAll(fewerBlocks());
      all.addAll(smallerBlocks());
      return all;
    }
    var occupancy = kernel.occupancy();
    var next = occupancy == null ? null : occupancy.next();
    var amount = next == null ? null : next.bounds().get(Occupancy.Limit.REGISTERS);
    if (amount != null) {
      all.add(
          set(
              Candidate.Kind.REGISTERS,
              Candidate.Aim.SPEED,
              Map.of(REGISTERS, "" + amount),
              List.of(),
              "then has at most " + amount + " registers"));
    }
    var size = next == null ? null : next.bounds().get(Occupancy.Limit.WORK_GROUP_SIZE);
    var sizes =
        size == null
            ? List.<Integer>of()
            : Candidate.resized(header.numbers(sizeKey()), size.intValue());
    if (size != null && !sizes.isEmpty()) {
      all.add(
          set(
              Candidate.Kind.GROUP_SIZE,
              Candidate.Aim.SPEED,
              Map.of(sizeKey(), written(sizes)),
              List.of(),
              launchedWith(size)));
    }
    return all;
  }

  /**
   * Without bounds {@code ptxas} chooses an amount by itself, and may rather spill than take more.
   */
  private List<Candidate> moreRegisters(long used) {
    var found = new ArrayList<Candidate>();
    long most = registersWith(bounds.leastBlocks(), threads());
    for (int step : AMOUNTS) {
      long amount = Math.min(step, most);
      if (amount > Math.max(used, bounds.mostRegisters())) {
        found.add(
            set(
                Candidate.Kind.REGISTERS,
                Candidate.Aim.FEWER_SPILLS,
                Map.of(REGISTERS, "" + amount),
                List.of(),
                "may then take " + amount + " registers, at the cost of occupancy"));
      }
      if (amount == most) {
        break;
      }
    }
    return found;
  }

  private List<Candidate> fewerBlocks() {
    var found = new ArrayList<Candidate>();
    long registers = registersWith(bounds.leastBlocks(), threads());
    for (long blocks = Math.min(bounds.leastBlocks(), processor.mostBlocks()) - 1;
        blocks >= 1;
        blocks--) {
      if (registersWith(blocks, threads()) > registers) {
        registers = registersWith(blocks, threads());
        var obligation =
            "may then run with as few as "
                + blocks
                + (blocks == 1 ? " block" : " blocks")
                + " per multiprocessor";
        found.add(
            set(
                Candidate.Kind.REGISTERS,
                Candidate.Aim.FEWER_SPILLS,
                Map.of(BLOCKS, "" + blocks),
                cap(),
                obligation));
      }
    }
    return found;
  }

  private List<Candidate> smallerBlocks() {
    var found = new ArrayList<Candidate>();
    var key = sizeKey();
    long registers = registersWith(1, threads());
    for (int size : SIZES) {
      var sizes = Candidate.resized(header.numbers(key), size);
      if (size >= threads() || sizes.isEmpty() || registersWith(1, size) <= registers) {
        continue;
      }
      registers = registersWith(1, size);
      var values = new LinkedHashMap<String, String>();
      values.put(key, written(sizes));
      // Without it ptxas may aim at more blocks, and so gain no register.
      values.put(BLOCKS, "1");
      found.add(
          set(
              Candidate.Kind.GROUP_SIZE,
              Candidate.Aim.FEWER_SPILLS,
              values,
              cap(),
              launchedWith(size)));
    }
    return found;
  }

  private String sizeKey() {
    return bounds.required() > 0 ? THREADS : MOST_THREADS;
  }

  private static String written(List<Integer> sizes) {
    return sizes.stream().map(String::valueOf).collect(joining(","));
  }

  private String launchedWith(long size) {
    var threads = size + " threads per block";
    return bounds.required() > 0
        ? Candidate.exactly(threads)
        : "must then be launched with at most " + threads;
  }

  /** 0 if the kernel does not bound them. */
  private long threads() {
    return bounds.required() > 0 ? bounds.required() : bounds.mostThreads();
  }

  private long registersWith(long blocks, long threads) {
    return threads == 0
        ? Multiprocessor.MOST_REGISTERS
        : processor.registersFor(Math.max(1, blocks), threads);
  }

  private List<String> cap() {
    return header.value(REGISTERS).isPresent() ? List.of(REGISTERS) : List.of();
  }

  private Candidate set(
      Candidate.Kind kind,
      Candidate.Aim aim,
      Map<String, String> values,
      List<String> dropped,
      String obligation) {
    return Candidate.ofAttributes(kind, aim, header.function(), values, dropped, obligation);
  }
}
