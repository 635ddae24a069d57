package dev.irlens.passes.hazard;

import com.google.common.collect.Sets;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.irlens.model.flow.Block;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Walks over the blocks of a function. */
final class Walks {
  private Walks() {}

  /** Those blocks and all that they lead to, found only as far as they are asked for. */
  static Iterable<Block> from(List<Block> starts, SuccessorsFunction<Block> next) {
    return Traverser.forGraph(next).breadthFirst(starts);
  }

  /** The open blocks from which one of the ends is reached through open blocks alone. */
  static Set<Block> leadingTo(List<Block> ends, Predicate<Block> isOpen) {
    return Sets.newHashSet(
        from(
            ends.stream().filter(isOpen).toList(),
            block -> block.predecessors().stream().filter(isOpen).toList()));
  }
}
