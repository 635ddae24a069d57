package dev.irlens.passes.checks;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Where new checks go: at the top of their function. FileCheck reads in order, though, so those of
 * a function that is printed late follow the checks of the one that is printed before it.
 */
final class Placement {
  static final Comparator<Place> IN_ORDER =
      Comparator.comparingInt(Place::offset).thenComparingInt(Place::turn);

  /**
   * The start of a line.
   *
   * @param turn how many functions' checks come first in the same body
   */
  record Place(int offset, int turn, Name function) {}

  private final Snapshot snapshot;
  private final Tested tested;
  private final Ownership ownership;
  private final Set<Directive> removed;
  private final Map<CheckCall, Map<Name, Place>> places = new HashMap<>();

  Placement(Snapshot snapshot, Ownership ownership, Set<Directive> removed) {
    this.snapshot = snapshot;
    tested = new Tested(snapshot);
    this.ownership = ownership;
    this.removed = removed;
  }

  Place of(Name function, CheckCall reader) {
    return requireNonNull(places.computeIfAbsent(reader, this::placeAll).get(function));
  }

  private Map<Name, Place> placeAll(CheckCall reader) {
    var all = new HashMap<Name, Place>();
    int next = -1;
    int turn = 0;
    for (var function : reader.excerpts.keySet()) {
      int top = tested.topOf(function);
      turn = top > next ? 0 : turn + 1;
      next = Math.max(next, top);
      all.put(function, new Place(next, turn, function));
      for (var kept : ownership.of(function)) {
        if (!removed.contains(kept) && reader.prefixes.contains(kept.prefix())) {
          int last = ownership.markOf(kept).orElse(lineOf(kept.comment().start()));
          next = Math.max(next, snapshot.text().lineStart(last + 1));
        }
      }
    }
    return all;
  }

  private int lineOf(int offset) {
    return snapshot.text().position(offset).line();
  }
}
