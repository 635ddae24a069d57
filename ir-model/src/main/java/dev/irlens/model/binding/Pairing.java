package dev.irlens.model.binding;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the lines of one version again in a later one.
 *
 * <p>It goes by text and neighbours, and not by where the edits fell: an editor may put the copy of
 * a line above the original, and a whole-text change says nothing of places. Unlike a diff, it
 * follows a line that has moved, and leaves a line unpaired where two would fit.
 */
final class Pairing {
  /** The unpaired lines between two paired ones, on both sides. */
  private record Gap(List<Integer> before, List<Integer> after) {}

  private final List<Line> before;
  private final List<Line> after;
  private final BiMap<Integer, Integer> pairs = HashBiMap.create();

  /** Pairs the lines whose text is the same. */
  Pairing(Version earlier, Version later) {
    before = earlier.lines();
    after = later.lines();
    pairBy(new Gap(indices(0, before.size()), indices(0, after.size())), Line::text);
    dropDisplaced(later);
    for (var gap : gaps()) {
      pairBy(gap, Line::text);
    }
    gaps().forEach(this::pairWithFirstCopy);
  }

  /** Also pairs the lines that were changed where they stand. */
  Pairing withEdited() {
    for (var gap : gaps()) {
      if (gap.before.size() == gap.after.size()) {
        pairInOrder(gap);
      }
    }
    for (var gap : gaps()) {
      pairBy(gap, line -> line.name().isEmpty() ? line.text() : line.name() + " " + line.form());
    }
    return this;
  }

  /** From the index of an earlier line to that of the later. */
  Map<Integer, Integer> pairs() {
    return pairs;
  }

  private void pairBy(Gap gap, Function<Line, String> key) {
    ListMultimap<String, Integer> old = Multimaps.index(gap.before, i -> key.apply(before.get(i)));
    ListMultimap<String, Integer> now = Multimaps.index(gap.after, i -> key.apply(after.get(i)));
    for (var each : old.keySet()) {
      if (old.get(each).size() == now.get(each).size()) {
        pairInOrder(new Gap(old.get(each), now.get(each)));
      }
    }
  }

  private void pairInOrder(Gap gap) {
    for (int i = 0; i < gap.before.size(); i++) {
      var old = before.get(gap.before.get(i));
      var now = after.get(gap.after.get(i));
      if (old.form().equals(now.form())
          || (!old.name().isEmpty() && old.name().equals(now.name()))) {
        pair(gap.before.get(i), gap.after.get(i));
      }
    }
  }

  private void pair(int old, int now) {
    if (!pairs.containsKey(old) && !pairs.containsValue(now)) {
      pairs.put(old, now);
    }
  }

  /**
   * A line that is found elsewhere while a namesake stands in its place may have been moved, or
   * copied and then changed.
   */
  private void dropDisplaced(Version later) {
    var repeated = later.body().repeated();
    for (int old = 0; old < before.size(); old++) {
      var now = pairs.get(old);
      var defined = now == null ? null : after.get(now).defined();
      if (now == null || defined == null || !repeated.contains(defined.name())) {
        continue;
      }
      var place = indices(partnerBefore(old) + 1, partnerAfter(old));
      var name = before.get(old).name();
      if (!place.contains(now)
          && place.stream()
              .anyMatch(i -> !pairs.containsValue(i) && after.get(i).name().equals(name))) {
        pairs.remove(old);
      }
    }
  }

  /** Nothing tells a line from a copy next to it, which is no matter if both give the same. */
  private void pairWithFirstCopy(Gap gap) {
    if (gap.before.size() != 1) {
      return;
    }
    var line = before.get(gap.before.get(0));
    var inst = line.defined() == null ? null : line.defined().inst();
    var copies = gap.after.stream().filter(i -> after.get(i).text().equals(line.text())).toList();
    boolean adjacent =
        !copies.isEmpty() && copies.get(copies.size() - 1) - copies.get(0) == copies.size() - 1;
    if (inst != null && isRepeatable(inst) && adjacent) {
      pair(gap.before.get(0), copies.get(0));
    }
  }

  private static boolean isRepeatable(Inst inst) {
    if (inst.opcode() == Opcode.LOAD) {
      return inst.syntax().flags().isEmpty();
    }
    return inst.opcode() != Opcode.FREEZE
        && !Set.of(Opcode.Group.EFFECT, Opcode.Group.TERMINATOR).contains(inst.opcode().group());
  }

  private List<Gap> gaps() {
    var gaps = new ArrayList<Gap>();
    int start = 0;
    for (int end = 0; end <= before.size(); end++) {
      if (end < before.size() && !pairs.containsKey(end)) {
        continue;
      }
      if (start < end) {
        var place = indices(partnerBefore(start) + 1, partnerAfter(end - 1));
        var free = place.stream().filter(i -> !pairs.containsValue(i)).toList();
        gaps.add(new Gap(indices(start, end), free));
      }
      start = end + 1;
    }
    return gaps;
  }

  private int partnerBefore(int old) {
    int other = old - 1;
    while (other >= 0 && !pairs.containsKey(other)) {
      other--;
    }
    return pairs.getOrDefault(other, -1);
  }

  private int partnerAfter(int old) {
    int other = old + 1;
    while (other < before.size() && !pairs.containsKey(other)) {
      other++;
    }
    return pairs.getOrDefault(other, after.size());
  }

  private static List<Integer> indices(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }
}
