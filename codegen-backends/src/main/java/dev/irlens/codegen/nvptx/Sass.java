package dev.irlens.codegen.nvptx;

import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The machine code of a cubin, as {@code nvdisasm} prints it.
 *
 * @param ranges none unless they were asked for
 * @param caveat see {@link MachinePressure}
 */
record Sass(List<Instruction> instructions, Map<Address, LifeRanges.Row> ranges, String caveat) {
  static final Pattern SECTION = Pattern.compile("\\s*\\.section\\s+\\.text\\.([^,]+),.*");
  static final Pattern CODE =
      Pattern.compile("\\s+/\\*(\\p{XDigit}+)\\*/\\s+(?:@\\S+ +)?([^;]*?) ?;");
  private static final Pattern WRITE = Pattern.compile("(\\S+) (?:U?P\\w, )?R(\\d{1,3})\\b");
  private static final Pattern COPY =
      Pattern.compile("(?:MOV R\\d+|IMAD\\.MOV\\S* R\\d+, RZ, RZ), R(\\d{1,3})(?:\\.reuse)?");
  private static final Pattern WRITES_A_PAIR =
      Pattern.compile(
          ".*\\.(?:64|WIDE)\\b.*|D(?:ADD|MUL|FMA).*|CS2R|[IF]2F\\.F64.*|F2I\\.[SU]64.*");
  private static final int LONGEST_CHAIN_OF_COPIES = 4;

  /** Each kernel's code counts from 0. */
  record Address(String kernel, String offset) {}

  /**
   * One instruction, without its predicate.
   *
   * @param function the kernel, or the callee that it belongs to
   * @param labelled whether it may be jumped to
   */
  record Instruction(
      Address address, String function, String text, boolean labelled, @Nullable Site site) {
    boolean is(String opcode) {
      return text.startsWith(opcode + " ") || text.startsWith(opcode + ".");
    }
  }

  /** Reads what {@code -g} prints. */
  static Sass read(String listing, Function<String, Optional<Site>> sites) {
    var instructions = new ArrayList<Instruction>();
    var kernel = "";
    var function = "";
    boolean labelled = false;
    Site site = null;
    for (var line : listing.lines().toList()) {
      var section = SECTION.matcher(line);
      var code = CODE.matcher(line);
      if (section.matches()) {
        kernel = section.group(1);
        function = kernel;
        site = null;
      } else if (line.contains("//## File")) {
        site = sites.apply(line).orElse(null);
      } else if (code.lookingAt()) {
        instructions.add(
            new Instruction(
                new Address(kernel, code.group(1)), function, code.group(2), labelled, site));
        labelled = false;
      } else if (line.endsWith(":")) {
        labelled = true;
        // A function that is no kernel is assembled into each kernel that calls it.
        var prefix = "$" + kernel + "$";
        function =
            line.startsWith(prefix) ? line.substring(prefix.length(), line.length() - 1) : function;
      }
    }
    return new Sass(instructions, Map.of(), "");
  }

  Sass with(Map<Address, LifeRanges.Row> found) {
    return new Sass(instructions, found, caveat);
  }

  Sass withCaveat(String sentence) {
    return new Sass(instructions, ranges, sentence);
  }

  /** A kernel with its callees, or the first copy of any other function. */
  Sass of(String symbol) {
    var kernel =
        instructions.stream()
            .filter(each -> each.function.equals(symbol))
            .map(each -> each.address.kernel)
            .findFirst()
            .orElse("");
    var own =
        instructions.stream()
            .filter(
                each ->
                    each.address.kernel.equals(kernel)
                        && (kernel.equals(symbol) || each.function.equals(symbol)));
    return new Sass(own.toList(), ranges, caveat);
  }

  /**
   * @param inMemory see {@link MachinePressure}
   */
  Optional<MachinePressure> pressure(long inMemory) {
    if (instructions.isEmpty()) {
      return Optional.empty();
    }
    var points = new ArrayList<MachinePressure.Point>();
    int peak = 0;
    for (int i = 0; i < instructions.size(); i++) {
      int live = row(i).live();
      points.add(new MachinePressure.Point(instructions.get(i).site, live, Map.of()));
      // A call counts all that its callee may write, and so tells less.
      peak =
          live > row(peak).live() || (live == row(peak).live() && instructions.get(peak).is("CALL"))
              ? i
              : peak;
    }
    var live = new ArrayList<List<Site>>();
    for (int register = 0; register < row(peak).marks().length(); register++) {
      if (row(peak).mark(register) != ' ') {
        var sites = new LinkedHashSet<Site>();
        writerBefore(peak + 1, register).ifPresent(sites::add);
        updateAfter(peak, register).ifPresent(sites::add);
        live.add(List.copyOf(sites));
      }
    }
    return Optional.of(new MachinePressure(points, peak, live, inMemory, caveat));
  }

  /**
   * What computed the contents of a register, through copies. A reload tells nothing. Without life
   * ranges only the same block is searched.
   */
  Optional<Site> writerBefore(int index, int register) {
    return writeBefore(index, register)
        .map(Write::instruction)
        .filter(each -> Stream.of("LDL", "CALL", "MOV", "IMAD.MOV", "CS2R").noneMatch(each::is))
        .map(Instruction::site);
  }

  /** An instruction that is no copy, and which of the words that it writes is meant. */
  record Write(Instruction instruction, int word) {}

  Optional<Write> writeBefore(int index, int first) {
    int register = first;
    int copies = 0;
    for (int at = index - 1; at >= 0; at--) {
      var each = instructions.get(at);
      boolean ended =
          ranges.isEmpty()
              ? instructions.get(at + 1).labelled || each.is("CALL")
              : row(at).mark(register) == ' ';
      if (ended) {
        break;
      } else if (!writes(at, register)) {
        continue;
      }
      var copy = COPY.matcher(each.text);
      if (!copy.matches()) {
        var write = WRITE.matcher(each.text);
        return Optional.of(
            new Write(each, write.lookingAt() ? register - Integer.parseInt(write.group(2)) : 0));
      } else if (++copies > LONGEST_CHAIN_OF_COPIES) {
        break;
      }
      register = Integer.parseInt(copy.group(1));
    }
    return Optional.empty();
  }

  private boolean writes(int index, int register) {
    if (!ranges.isEmpty()) {
      return row(index).mark(register) == '^' || row(index).mark(register) == 'x';
    }
    var write = WRITE.matcher(instructions.get(index).text);
    if (!write.lookingAt()) {
      return false;
    }
    var opcode = write.group(1);
    int width =
        opcode.contains(".128") || opcode.contains("MMA.")
            ? 4
            : WRITES_A_PAIR.matcher(opcode).matches() ? 2 : 1;
    int offset = register - Integer.parseInt(write.group(2));
    return offset >= 0 && offset < width;
  }

  /** In a loop a register also holds what a later instruction has made of it. */
  private Optional<Site> updateAfter(int index, int register) {
    for (int at = index + 1;
        at < instructions.size() && " ^".indexOf(row(at).mark(register)) < 0;
        at++) {
      if (row(at).mark(register) == 'x') {
        return instructions.get(at).is("CALL")
            ? Optional.empty()
            : Optional.ofNullable(instructions.get(at).site);
      }
    }
    return Optional.empty();
  }

  private LifeRanges.Row row(int index) {
    return ranges.getOrDefault(instructions.get(index).address, LifeRanges.Row.NONE);
  }
}
