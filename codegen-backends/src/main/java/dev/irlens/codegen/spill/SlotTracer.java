package dev.irlens.codegen.spill;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Follows the register of each spill store back to the instruction that computed it, and each
 * reload on to its first user.
 */
final class SlotTracer {
  private static final Pattern IN_REGISTER =
      Pattern.compile(
          "DBG_VALUE [\\w ]*\\$\\w+, \\$noreg, (!\\d+), !DIExpression\\((?:DW_OP_LLVM_fragment[^)]*)?\\)");

  private static final Pattern DESCRIBED =
      Pattern.compile(
          "DBG_VALUE %stack\\.(\\d+), 0, (!\\d+), !DIExpression\\((?:DW_OP_LLVM_fragment[^)]*)?\\)");

  /** Flags and masks, which any instruction may read or write. */
  private static final Pattern PLUMBING =
      Pattern.compile("exec|eflags|mxcsr|nzcv|mode|scc|fpcr|frm");

  /**
   * What is known of one slot, as the debug metadata of machine IR.
   *
   * @param values locations of the instructions that computed its contents, and variables of
   *     parameters
   * @param sources the same for what its contents were computed from, where the back end made them
   *     itself
   * @param users locations of the instructions that need it back
   */
  record Contents(Set<String> values, Set<String> sources, Set<String> users) {
    static Contents empty() {
      return new Contents(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
    }

    Set<String> of(boolean derived) {
      return derived ? sources : values;
    }
  }

  /** A slot gets what was loaded from another, or something computed from that. */
  private record Copy(int to, int from, boolean derived) {}

  private record Search(int block, int before, String register, boolean derived) {}

  private final List<MachineFunction.Block> blocks;
  private final Map<Integer, Contents> slots = new TreeMap<>();

  private final Set<Copy> copies = new LinkedHashSet<>();

  /** The slots that also get something for which no value of the text was found. */
  private final Set<Integer> mixed = new HashSet<>();

  private final Predicate<String> namesValue;

  private SlotTracer(MachineFunction function, Predicate<String> namesValue) {
    this.namesValue = namesValue;
    blocks = function.blocks();
  }

  /** The spill slots that the function stores to, by their number. */
  static Map<Integer, Contents> trace(MachineFunction function, Predicate<String> namesValue) {
    var tracer = new SlotTracer(function, namesValue);
    var stored =
        function.blocks().stream()
            .flatMap(block -> block.instructions().stream())
            .map(MachineFunction.Instruction::storesTo)
            .collect(Collectors.toSet());
    function.stack().stream()
        .filter(object -> object.spillSlot() && stored.contains(object.id()))
        .forEach(object -> tracer.slots.put(object.id(), Contents.empty()));
    for (int block = 0; block < tracer.blocks.size(); block++) {
      for (int index = 0; index < tracer.blocks.get(block).instructions().size(); index++) {
        tracer.visit(block, index);
      }
    }
    // A slot may hold several values in turn, so only one with a single value tells what a copy of
    // it holds.
    for (var copy : tracer.copies) {
      var from = List.copyOf(requireNonNull(tracer.slots.get(copy.from)).values);
      if (from.size() == 1 && !tracer.mixed.contains(copy.from)) {
        requireNonNull(tracer.slots.get(copy.to)).of(copy.derived).addAll(from);
      }
    }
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
      Optional.of(inst.location()).filter(namesValue).ifPresent(stored.values::add);
    } else if (stored != null) {
      var found = Contents.empty();
      for (var register : stores(inst)) {
        findDefinitions(new Search(block, index, register, false), inst.storesTo(), found);
      }
      stored.values.addAll(found.values);
      stored.sources.addAll(found.sources);
      if (found.values.isEmpty()) {
        mixed.add(inst.storesTo());
      }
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
      while (at >= 0
          && !instructions.get(at).writes().contains(search.register)
          && !instructions.get(at).ends().contains(search.register)
          && parameterIn(instructions.get(at), search.register).isEmpty()) {
        at--;
      }
      int place = at;
      var definition = at < 0 ? null : instructions.get(at);
      if (definition != null && definition.ends().contains(search.register)) {
        // A tuple is stored whole, with whatever is left in the parts that it does not use.
        continue;
      }
      if (definition == null) {
        blocks
            .get(search.block)
            .predecessors()
            .forEach(
                from ->
                    pending.add(
                        new Search(
                            from,
                            blocks.get(from).instructions().size(),
                            search.register,
                            search.derived)));
      } else if (definition.opcode().equals("DBG_VALUE")) {
        parameterIn(definition, search.register).ifPresent(contents.of(search.derived)::add);
      } else if (isCopy(definition)) {
        int part = definition.writes().indexOf(search.register);
        pending.add(
            new Search(
                search.block,
                at,
                definition.reads().get(part < definition.reads().size() ? part : 0),
                search.derived));
      } else if (slots.containsKey(definition.loadsFrom()) && isPlainReload(definition)) {
        copies.add(new Copy(slot, definition.loadsFrom(), search.derived));
      } else if (namesValue.test(definition.location())) {
        contents.of(search.derived).add(definition.location());
      } else if (!definition.text().contains(" :: (")) {
        // The back end computes values of its own, such as the strides of a loop, from the user's.
        definition.reads().stream()
            .filter(register -> !PLUMBING.matcher(register).matches())
            .forEach(register -> pending.add(new Search(search.block, place, register, true)));
      }
    }
  }

  private static Optional<String> parameterIn(MachineFunction.Instruction inst, String register) {
    return inst.opcode().equals("DBG_VALUE") && inst.reads().contains(register)
        ? IN_REGISTER
            .matcher(inst.text())
            .results()
            .findFirst()
            .map(described -> described.group(1))
        : Optional.empty();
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
