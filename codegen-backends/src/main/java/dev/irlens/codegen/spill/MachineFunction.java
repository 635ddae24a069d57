package dev.irlens.codegen.spill;

import dev.irlens.codegen.backend.Backend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A function of machine IR after register allocation, as far as its stack and the flow of its
 * registers go.
 */
record MachineFunction(String symbol, List<StackObject> stack, List<Block> blocks) {
  private static final Pattern OBJECT =
      Pattern.compile(
          "- \\{ id: (\\d+), name: '?([^,']*)'?, type: ([\\w-]+),\\s+offset: -?\\d+,\\s+size: (\\d+)");
  private static final Pattern BLOCK = Pattern.compile("  bb\\.(\\d+)\\b.*:");
  private static final Pattern SUCCESSOR = Pattern.compile("%bb\\.(\\d+)");
  private static final Pattern REGISTER = Pattern.compile("(?<![\\w-])((?:[a-z-]+ )*+)\\$(\\w+)");
  private static final Pattern STRING = Pattern.compile("\"[^\"]*\"");
  private static final Pattern LOCATION =
      Pattern.compile("debug-location (!\\d+|!DILocation\\([^)]*\\))");
  private static final Pattern STORE = Pattern.compile("store [^,]*into %stack\\.(\\d+)");
  private static final Pattern LOAD = Pattern.compile("load [^,]*(?:from|on) %stack\\.(\\d+)");
  private static final Pattern OPCODE = Pattern.compile("(?:[a-z-]+ )*(\\w+)");

  /**
   * An object on the stack.
   *
   * @param name that of its alloca, if it has one
   */
  record StackObject(int id, String name, boolean spillSlot, long size) {}

  /** A block, with its predecessors by their place in the list. */
  record Block(List<Instruction> instructions, List<Integer> predecessors) {}

  /**
   * An instruction. Slots are -1 where it touches none.
   *
   * @param ends the registers that hold nothing of use after it
   * @param location the metadata of its debug location, or nothing
   */
  record Instruction(
      String text,
      String opcode,
      List<String> writes,
      List<String> reads,
      Set<String> ends,
      int storesTo,
      int loadsFrom,
      String location) {}

  static List<MachineFunction> readAll(String mir, Backend backend) {
    return Arrays.stream(mir.split("(?m)^name: +"))
        .skip(1)
        .map(document -> read(document, backend))
        .toList();
  }

  private static MachineFunction read(String document, Backend backend) {
    int body = Math.max(0, document.indexOf("\nbody:"));
    var stack =
        OBJECT
            .matcher(document)
            .region(Math.min(body, Math.max(0, document.indexOf("\nstack:"))), body)
            .results()
            .map(
                object ->
                    new StackObject(
                        Integer.parseInt(object.group(1)),
                        object.group(2),
                        object.group(3).equals("spill-slot"),
                        Long.parseLong(object.group(4))))
            .toList();
    var blocks = new ArrayList<Block>();
    var places = new HashMap<String, Integer>();
    var edges = new ArrayList<Map.Entry<Integer, String>>();
    var parts = new HashMap<String, List<String>>();
    for (var line : document.substring(body).lines().toList()) {
      var label = BLOCK.matcher(line);
      if (label.matches()) {
        places.put(label.group(1), blocks.size());
        blocks.add(new Block(new ArrayList<>(), new ArrayList<>()));
      } else if (line.startsWith("    successors:")) {
        SUCCESSOR
            .matcher(line.split(";")[0])
            .results()
            .forEach(successor -> edges.add(Map.entry(blocks.size() - 1, successor.group(1))));
      } else if (line.startsWith("    ")
          && !line.isBlank()
          && !line.startsWith("    liveins:")
          && !blocks.isEmpty()) {
        blocks
            .get(blocks.size() - 1)
            .instructions
            .add(
                instruction(
                    line.strip(),
                    register -> parts.computeIfAbsent(register, backend::registerParts)));
      }
    }
    edges.forEach(
        edge ->
            Optional.ofNullable(places.get(edge.getValue()))
                .ifPresent(to -> blocks.get(to).predecessors.add(edge.getKey())));
    return new MachineFunction(
        document.lines().findFirst().orElse("").strip().replaceAll("^['\"]|['\"]$", ""),
        stack,
        blocks);
  }

  private static Instruction instruction(String printed, Function<String, List<String>> parts) {
    // Inline assembly and quoted names may hold what looks like operands.
    var line = printed.contains("\"") ? STRING.matcher(printed).replaceAll("\"\"") : printed;
    int equals = line.indexOf(" = ");
    var writes = new ArrayList<String>();
    var reads = new ArrayList<String>();
    var ends = new HashSet<String>();
    var lives = new HashSet<String>();
    for (var register : REGISTER.matcher(line).results().toList()) {
      if (register.group(2).equals("noreg")) {
        continue;
      }
      var flags = List.of(register.group(1).split(" "));
      var own = parts.apply(register.group(2));
      boolean written =
          register.start() < equals || flags.contains("def") || flags.contains("implicit-def");
      (written ? writes : reads).addAll(own);
      if (flags.contains("killed") || flags.contains("dead")) {
        ends.addAll(own);
      } else if (written) {
        lives.addAll(own);
      }
    }
    ends.removeAll(lives);
    var opcode = OPCODE.matcher(line).region(equals < 0 ? 0 : equals + 3, line.length());
    var location = LOCATION.matcher(line);
    return new Instruction(
        line,
        opcode.lookingAt() ? opcode.group(1) : "",
        writes,
        reads,
        ends,
        slot(STORE, line),
        slot(LOAD, line),
        location.find() ? location.group(1) : "");
  }

  private static int slot(Pattern access, String line) {
    var found = line.contains("%stack.") ? access.matcher(line) : null;
    return found != null && found.find() ? Integer.parseInt(found.group(1)) : -1;
  }
}
