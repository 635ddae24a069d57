package dev.irlens.passes.checks;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.DeltaType;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the prefixes under which a function's checks go. Each call of FileCheck reads one set of
 * them, and calls whose outputs agree read the same where they have a prefix in common.
 */
final class Sharing {
  private static final int COST_OF_A_PART = 100;
  private static final int COST_OF_NOTHING = 10_000;

  /** Past so many, the first prefix that fits is taken. */
  private static final int MOST_STATES = 20_000;

  /**
   * The checks under one prefix.
   *
   * @param reader one of the calls that read them
   * @param partial whether its calls differ, so that only what they have in common is checked
   */
  record Block(String prefix, CheckCall reader, List<Expectation> lines, boolean partial) {}

  private record Option(String prefix, BitSet calls, boolean partial) {}

  private record Cover(List<Option> options, int cost) {}

  private final List<CheckCall> calls;
  private final Name function;
  private final List<List<Expectation>> outputs = new ArrayList<>();
  private final List<Option> options = new ArrayList<>();
  private final Map<BitSet, Cover> best = new HashMap<>();

  private Sharing(List<CheckCall> calls, Name function) {
    this.calls = calls;
    this.function = function;
    calls.forEach(call -> outputs.add(call.expectations(function)));
  }

  static List<Block> of(Name function, List<CheckCall> calls, Set<String> prefixes) {
    var sharing = new Sharing(calls, function);
    prefixes.forEach(sharing::offer);
    sharing.options.sort(
        Comparator.comparing(Option::partial).thenComparingInt(each -> -each.calls.cardinality()));
    var open = new BitSet();
    for (int i = 0; i < calls.size(); i++) {
      open.set(i, !sharing.outputs.get(i).isEmpty());
    }
    return sharing.cover(open).options.stream()
        .map(sharing::block)
        .filter(block -> !block.lines.isEmpty())
        .toList();
  }

  private void offer(String prefix) {
    var readers = new BitSet();
    var different = new HashSet<List<Expectation>>();
    for (int i = 0; i < calls.size(); i++) {
      if (calls.get(i).prefixes.contains(prefix)) {
        readers.set(i);
        different.add(outputs.get(i));
      }
    }
    if (!different.contains(List.of())) {
      options.add(new Option(prefix, readers, different.size() > 1));
    }
  }

  private Cover cover(BitSet open) {
    if (open.isEmpty()) {
      return new Cover(List.of(), 0);
    } else if (best.containsKey(open)) {
      return best.get(open);
    }
    int first = open.nextSetBit(0);
    Cover cheapest = null;
    for (var option : options) {
      boolean fits = option.calls.get(first) && option.calls.stream().allMatch(open::get);
      if (fits && (cheapest == null || best.size() < MOST_STATES)) {
        var left = (BitSet) open.clone();
        left.andNot(option.calls);
        var rest = cover(left);
        int cost = rest.cost + (option.partial ? COST_OF_A_PART * option.calls.cardinality() : 1);
        if (cheapest == null || cost < cheapest.cost) {
          cheapest =
              new Cover(Stream.concat(Stream.of(option), rest.options.stream()).toList(), cost);
        }
      }
    }
    if (cheapest == null) {
      var left = (BitSet) open.clone();
      left.clear(first);
      var rest = cover(left);
      cheapest = new Cover(rest.options, rest.cost + COST_OF_NOTHING);
    }
    best.put(open, cheapest);
    return cheapest;
  }

  private Block block(Option option) {
    int first = option.calls.nextSetBit(0);
    if (!option.partial) {
      return new Block(option.prefix, calls.get(first), outputs.get(first), false);
    }
    var common = calls.get(first).literalExpectations(function);
    for (int i : option.calls.stream().toArray()) {
      common = common(common, calls.get(i).literalExpectations(function));
    }
    var lines = new ArrayList<Expectation>();
    for (var each : common) {
      boolean isLabel = each.kind().equals("LABEL");
      if (!each.kind().equals("EMPTY")) {
        lines.add(isLabel ? each : new Expectation("", each.pattern()));
      }
    }
    // Without a label nothing would say which function the lines are about.
    boolean labelled = lines.stream().anyMatch(each -> each.kind().equals("LABEL"));
    return new Block(option.prefix, calls.get(first), labelled ? lines : List.of(), true);
  }

  private static List<Expectation> common(List<Expectation> one, List<Expectation> other) {
    var both = new ArrayList<Expectation>();
    for (var delta : DiffUtils.diff(one, other, true).getDeltas()) {
      if (delta.getType() == DeltaType.EQUAL) {
        both.addAll(delta.getSource().getLines());
      }
    }
    return both;
  }
}
