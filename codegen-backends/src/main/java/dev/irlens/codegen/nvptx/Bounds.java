package dev.irlens.codegen.nvptx;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.RegisterLimit;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The launch bounds of a kernel, as its PTX has them. One that is not set is 0.
 *
 * @param openCl the size that {@code reqd_work_group_size} asks for, of which the PTX says nothing
 */
record Bounds(long required, long mostThreads, long leastBlocks, long mostRegisters, long openCl) {
  private static final int USUAL_BLOCK = 256;
  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "(?m)^\\.(maxnreg|maxntid|reqntid|minnctapersm) (\\d{1,5}(?:, \\d{1,5}){0,2})");

  static Bounds of(String ptx, Header header) {
    var values = new HashMap<String, Long>();
    for (var directive : DIRECTIVE.matcher(ptx).results().toList()) {
      long product =
          Arrays.stream(directive.group(2).split(", "))
              .mapToLong(Long::parseLong)
              .reduce(1, (a, b) -> a * b);
      values.put(directive.group(1), product);
    }
    var sizes = header.requiredGroupSize();
    return new Bounds(
        values.getOrDefault("reqntid", 0L),
        values.getOrDefault("maxntid", 0L),
        values.getOrDefault("minnctapersm", 0L),
        values.getOrDefault("maxnreg", 0L),
        sizes.isEmpty()
            ? 0
            : sizes.stream().mapToLong(size -> size).reduce(1, LongMath::saturatedMultiply));
  }

  /** The threads per block that occupancy is worked out for. */
  long blockSize() {
    return LongStream.of(required, openCl, mostThreads)
        .filter(size -> size > 0)
        .findFirst()
        .orElse(USUAL_BLOCK);
  }

  String assumption() {
    var blocks = "Blocks have " + blockSize() + " threads";
    if (required > 0 || openCl > 0) {
      return blocks + ", as " + (required > 0 ? "reqntid" : "reqd_work_group_size") + " says.";
    }
    return "Blocks of "
        + blockSize()
        + " threads are assumed, "
        + (mostThreads > 0
            ? "the most that maxntid allows."
            : "as the kernel has no launch bounds.");
  }

  /** The directives that bear on the registers. */
  List<String> directives() {
    var set = new ArrayList<String>();
    ImmutableMap.of(
            ".maxnreg ",
            mostRegisters,
            ".maxntid ",
            mostThreads,
            ".reqntid ",
            required,
            ".minnctapersm ",
            leastBlocks)
        .forEach(
            (name, value) -> {
              if (value > 0) {
                set.add(name + value);
              }
            });
    return set;
  }

  /** The most registers that {@code ptxas} may give a thread. */
  long registers(Multiprocessor processor) {
    long threads = required > 0 ? required : mostThreads;
    long most =
        mostRegisters > 0
            ? Math.min(mostRegisters, Multiprocessor.MOST_REGISTERS)
            : Multiprocessor.MOST_REGISTERS;
    return threads == 0
        ? most
        : Math.min(most, processor.registersFor(Math.max(1, leastBlocks), threads));
  }

  /** {@code header} is the function's in the text, where older compilers put no bounds. */
  RegisterLimit limit(Multiprocessor processor, Resources resources, Header header) {
    boolean annotated =
        header.snapshot().symbols().defines(new Name(Name.Space.METADATA, "nvvm.annotations"))
            && Stream.of("maxnreg", "maxntid", "reqntid")
                .allMatch(key -> header.value("nvvm." + key).isEmpty());
    var place = annotated ? " in !nvvm.annotations, which irlens does not rewrite," : "";
    long most = registers(processor);
    var sentence =
        most == Multiprocessor.MOST_REGISTERS
            ? most + " registers are the most that a thread can have"
            : "Its launch bounds" + place + " limit it to " + most + " registers";
    long shared = resources.orZero(Figure.SHARED_BYTES);
    var steps =
        resources.isKernel()
            ? RegisterLimit.steps(most, amount -> processor.warps(amount, shared, blockSize()))
            : List.<RegisterLimit.Step>of();
    return new RegisterLimit(most, 0, sentence, steps, Occupancy.Unit.WARP);
  }
}
