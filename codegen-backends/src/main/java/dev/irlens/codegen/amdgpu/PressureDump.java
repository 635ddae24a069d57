package dev.irlens.codegen.amdgpu;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One function as {@code amdgpu-print-rp} prints it. A mask of lanes has two bits for each 32 bits
 * of a virtual register.
 *
 * @param kinds of each virtual register, whether it is of VGPRs, AGPRs or SGPRs
 */
record PressureDump(List<MachineBlock> blocks, Map<Integer, Figure> kinds) {
  private static final Pattern COUNTED = Pattern.compile(" {4}(\\d{1,9}) +(\\d{1,9}) +(\\S.*)");
  private static final Pattern LIVE = Pattern.compile("%(\\d{1,9}):(\\p{XDigit}{16})");
  private static final Pattern OPERAND =
      Pattern.compile("(?<![\\w-])((?:[a-z-]+ )*+)%(\\d{1,9})(?:\\.(\\w+))?:(\\w+)");
  private static final Pattern STRING = Pattern.compile("\"[^\"]*\"");
  private static final Pattern WIDTH = Pattern.compile("_(\\d{1,4})");
  private static final Pattern PART = Pattern.compile("sub(\\d{1,2})");

  record MachineBlock(
      Map<Integer, Long> liveIn, List<Instruction> instructions, Map<Integer, Long> liveOut) {}

  /**
   * An instruction, with LLVM's counts at it.
   *
   * @param vector the larger of the VGPRs and the AGPRs
   */
  record Instruction(
      int scalar,
      int vector,
      boolean copies,
      List<Lanes> writes,
      List<Lanes> reads,
      @Nullable Site site) {}

  /**
   * An operand.
   *
   * @param fresh whether the other lanes of the register hold nothing after this write
   * @param early whether it is written before the operands are read
   */
  record Lanes(int register, long mask, boolean fresh, boolean early) {}

  static PressureDump read(String text, Function<String, Optional<Site>> sites) {
    var dump = new PressureDump(new ArrayList<>(), new HashMap<>());
    MachineBlock block = null;
    for (var line : text.lines().toList()) {
      if (line.startsWith("    Live-in:")) {
        block = new MachineBlock(live(line), new ArrayList<>(), new HashMap<>());
        dump.blocks.add(block);
      } else if (block != null && line.startsWith("    Live-out:")) {
        block.liveOut.putAll(live(line));
      } else if (block != null) {
        var counted = COUNTED.matcher(line);
        if (counted.matches()) {
          block.instructions.add(dump.instruction(counted, sites.apply(line).orElse(null)));
        }
      }
    }
    return dump;
  }

  private static Map<Integer, Long> live(String line) {
    var live = new HashMap<Integer, Long>();
    LIVE.matcher(line)
        .results()
        .forEach(
            each ->
                live.put(
                    Integer.parseInt(each.group(1)), Long.parseUnsignedLong(each.group(2), 16)));
    return live;
  }

  private Instruction instruction(MatchResult counted, @Nullable Site site) {
    var text = STRING.matcher(counted.group(3)).replaceAll("\"\"");
    int equals = text.indexOf(" = ");
    var writes = new ArrayList<Lanes>();
    var reads = new ArrayList<Lanes>();
    for (var operand : OPERAND.matcher(text).results().toList()) {
      int register = Integer.parseInt(operand.group(2));
      kinds.computeIfAbsent(register, none -> kind(operand.group(4)));
      var flags = List.of(operand.group(1).split(" "));
      var part = operand.group(3);
      long mask = part == null ? whole(operand.group(4)) : part(part);
      if (operand.start() < equals || flags.contains("def") || flags.contains("implicit-def")) {
        writes.add(
            new Lanes(
                register,
                mask,
                part == null || flags.contains("undef"),
                flags.contains("early-clobber")));
      } else if (!flags.contains("undef") && !flags.contains("internal")) {
        reads.add(new Lanes(register, mask, false, false));
      }
    }
    boolean copies = text.contains(" = COPY ") && writes.size() == 1 && reads.size() == 1;
    return new Instruction(
        Integer.parseInt(counted.group(1)),
        Integer.parseInt(counted.group(2)),
        copies,
        writes,
        reads,
        site);
  }

  private static Figure kind(String registerClass) {
    if (registerClass.startsWith("areg") || registerClass.startsWith("agpr")) {
      return Figure.AGPRS;
    }
    return registerClass.startsWith("v") || registerClass.startsWith("av")
        ? Figure.VGPRS
        : Figure.SGPRS;
  }

  private static long whole(String registerClass) {
    var width = WIDTH.matcher(registerClass);
    int halves = width.find() ? Math.max(1, Integer.parseInt(width.group(1)) / 16) : 2;
    return halves >= Long.SIZE ? -1L : (1L << Math.max(2, halves)) - 1;
  }

  private static long part(String name) {
    long half = name.endsWith("lo16") ? 1 : name.endsWith("hi16") ? 2 : 3;
    long mask = 0;
    for (var each : PART.matcher(name).results().toList()) {
      mask |= half << (2 * Integer.parseInt(each.group(1)));
    }
    return mask == 0 ? half : mask;
  }
}
