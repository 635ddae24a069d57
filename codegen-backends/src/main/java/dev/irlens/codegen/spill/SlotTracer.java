package dev.irlens.codegen.spill;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Follows the register of each spill store back to the instruction that computed it, and each
 * reload on to its first user.
 */
final class SlotTracer {
  private static final Pattern DESCRIBED =
      Pattern.compile(
          "DBG_VALUE %stack\\.(\\d+), 0, (!\\d+), !DIExpression\\((?:DW_OP_LLVM_fragment[^)]*)?\\)");

  /**
   * Registers that a spill store reads to find its slot, and flags that any instruction may write.
   */
  private static final Pattern PLUMBING =
      Pattern.compile("exec|eflags|mxcsr|nzcv|mode|scc|fpcr|frm");

  /**
   * What is known of one slot, as the debug metadata of machine IR.
   *
   * @param values locations of the instructions that computed its contents, and variables of
   *     parameters
   * @param users locations of the instructions that need it back
   */
  record Contents(Set<String> values, Set<String> users) {}

  private record Search(int block, int before, String register) {}

  private final List<MachineFunction.Block> blocks;
  private final Map<Integer, Contents> slots = new TreeMap<>();

  /** Slots that get what was loaded from others. */
  private final Map<Integer, Set<Integer>> copies = new HashMap<>();

  private SlotTracer(MachineFunction function) {
    blocks = function.blocks();
  }

  /** The spill slots that the function stores to, by their number. */
  static Map<Integer, Contents> trace(MachineFunction function) {
    var tracer = new SlotTracer(function);
    var stored =
        function.blocks().stream()
            .flatMap(block -> block.instructions().stream())
            .map(MachineFunction.Instruction::storesTo)
            .collect(Collectors.toSet());
    function.stack().stream()
        .filter(object -> object.spillSlot() && stored.contains(object.id()))
        .forEach(
            object ->
                tracer.slots.put(
                    object.id(), new Contents(new LinkedHashSet<>(), new LinkedHashSet<>())));
    for (int block = 0; block < tracer.blocks.size(); block++) {
      for (int index = 0; index < tracer.blocks.get(block).instructions().size(); index++) {
        tracer.visit(block, index);
      }
    }
    // A slot may hold several values in turn, so only one with a single value tells what a copy of
    // it holds.
    tracer.copies.forEach(
        (to, from) ->
            from.stream()
                .map(tracer.slots::get)
                .filter(source -> source != null && source.values.size() == 1)
                .toList()
                .forEach(
                    source ->
                        requireNonNull(tracer.slots.get(to))
                            .values
                            .addAll(List.copyOf(source.values))));
    return tracer.slots;
  }

  private void visit(int block, int index) {
    var inst = blocks.get(block).instructions().get(index);
    var described = inst.opcode().equals("DBG_VALUE") ? DESCRIBED.matcher(inst.text()) : null;
    if (described != null && described.lookingAt()) {
      Optional.ofNullable(slots.get(Integer.parseInt(described.group(1))))
          .ifPresent(slot -> slot.values.add(described.group(2)));
    }
    var stored = slots.get(inst.storesTo());
    if (stored != null && inst.loadsFrom() == inst.storesTo()) {
      stored.values.add(inst.location());
    } else if (stored != null) {
      stores(inst)
          .forEach(
              register ->
                  findDefinitions(new Search(block, index, register), inst.storesTo(), stored));
    }
    var loaded = slots.get(inst.loadsFrom());
    if (loaded != null) {
      loaded.users.add(isPlainReload(inst) ? firstUser(block, index) : inst.location());
    }
  }

  /** The stored register comes first, before any that the address needs. */
  private static List<String> stores(MachineFunction.Instruction store) {
    var first = Pattern.compile("\\$(?!noreg)(\\w+)").matcher(store.text());
    return store.reads().stream()
        .limit(first.find() ? Math.max(1, first.group(1).split("_(?=[a-z]+\\d)").length) : 0)
        .toList();
  }

  private void findDefinitions(Search start, int slot, Contents contents) {
    var pending = new ArrayDeque<>(List.of(start));
    var seen = new HashSet<Search>();
    while (!pending.isEmpty()) {
      var search = pending.pop();
      if (!seen.add(search)) {
        continue;
      }
      var instructions = blocks.get(search.block).instructions();
      int at = search.before - 1;
      while (at >= 0 && !instructions.get(at).writes().contains(search.register)) {
        at--;
      }
      var definition = at < 0 ? null : instructions.get(at);
      if (definition == null) {
        blocks
            .get(search.block)
            .predecessors()
            .forEach(
                from ->
                    pending.add(
                        new Search(from, blocks.get(from).instructions().size(), search.register)));
      } else if (isCopy(definition)) {
        int part = definition.writes().indexOf(search.register);
        pending.add(
            new Search(
                search.block,
                at,
                definition.reads().get(part < definition.reads().size() ? part : 0)));
      } else if (slots.containsKey(definition.loadsFrom()) && isPlainReload(definition)) {
        copies.computeIfAbsent(slot, none -> new HashSet<>()).add(definition.loadsFrom());
      } else if (!definition.opcode().equals("IMPLICIT_DEF")) {
        contents.values.add(definition.location());
      }
    }
  }

  private static boolean isCopy(MachineFunction.Instruction inst) {
    return !inst.reads().isEmpty() && inst.opcode().matches("COPY|KILL|SUBREG_TO_REG|WWM_COPY");
  }

  /** Whether it only loads, and is not an operation with the reload folded in. */
  private static boolean isPlainReload(MachineFunction.Instruction inst) {
    return inst.opcode()
        .matches("SI_SPILL_\\w+|V?MOV(?!SX|ZX)\\w*rm\\w*|KMOV\\w+|LDR\\w*|F?L[BHWD]U?|VL\\dRE\\w+");
  }

  private String firstUser(int block, int index) {
    var instructions = blocks.get(block).instructions();
    var loaded = new HashSet<>(instructions.get(index).writes());
    loaded.removeIf(register -> PLUMBING.matcher(register).matches());
    for (var inst : instructions.subList(index + 1, instructions.size())) {
      if (!inst.opcode().startsWith("DBG_") && !Collections.disjoint(inst.reads(), loaded)) {
        if (!isCopy(inst)) {
          return inst.location();
        }
        loaded.addAll(inst.writes());
      } else {
        inst.writes().forEach(loaded::remove);
      }
    }
    return "";
  }
}
