package dev.irlens.model.flow;

import dev.irlens.model.ir.Opcode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The dominator tree, by the iterative method of Cooper, Harvey and Kennedy. */
public final class Dominators {
  private static final int UNREACHED = -1;

  private final List<Block> order = new ArrayList<>();

  /** Each block's place in reverse postorder, by which the arrays below are indexed. */
  private final int[] rank;

  private final int[] parent;

  /** A block dominates those whose number in the tree is among the {@code size} from its own on. */
  private final int[] number;

  private final int[] size;

  Dominators(List<Block> blocks) {
    rank = new int[blocks.size()];
    Arrays.fill(rank, UNREACHED);
    if (!blocks.isEmpty()) {
      sortFrom(blocks.get(0));
    }
    parent = new int[order.size()];
    number = new int[order.size()];
    size = new int[order.size()];
    findParents();
    numberTree();
  }

  public boolean isReachable(Block block) {
    return rank[block.index()] != UNREACHED;
  }

  /** As in LLVM, a block dominates itself and all that cannot be reached. */
  public boolean dominates(Block above, Block below) {
    if (!isReachable(below) || !isReachable(above)) {
      return !isReachable(below);
    }
    int a = rank[above.index()];
    int b = rank[below.index()];
    return number[a] <= number[b] && number[b] < number[a] + size[a];
  }

  /** None for the entry, and for a block that cannot be reached. */
  public @Nullable Block immediate(Block block) {
    int at = rank[block.index()];
    return at > 0 ? order.get(parent[at]) : null;
  }

  /**
   * Whether the result of an instruction can be used in a block, before the instruction of that
   * index.
   */
  public boolean isAvailable(Inst definition, Block block, int before) {
    if (!isReachable(block)) {
      return true;
    } else if (definition.opcode() == Opcode.INVOKE && definition.block().successors.size() == 2) {
      var normal = definition.block().successors.get(0);
      return normal.equals(definition.block().successors.get(1))
          || (dominates(normal, block)
              && normal.predecessors.stream()
                  .allMatch(each -> each.equals(definition.block()) || dominates(normal, each)));
    }
    return definition.block().equals(block)
        ? definition.index() < before
        : dominates(definition.block(), block);
  }

  /** The header of the innermost natural loop around the block. */
  public @Nullable Block loopHeader(Block block) {
    for (int at = rank[block.index()]; at > 0; at = parent[at]) {
      if (loop(order.get(at)).get(block.index())) {
        return order.get(at);
      }
    }
    return null;
  }

  private BitSet loop(Block header) {
    var members = new BitSet();
    var pending = new ArrayDeque<Block>();
    header.predecessors.stream()
        .filter(each -> isReachable(each) && dominates(header, each))
        .forEach(pending::add);
    members.set(header.index(), !pending.isEmpty());
    while (!pending.isEmpty()) {
      var block = pending.pop();
      if (!members.get(block.index()) && isReachable(block)) {
        members.set(block.index());
        pending.addAll(block.predecessors);
      }
    }
    return members;
  }

  private void sortFrom(Block entry) {
    var visited = new int[rank.length];
    var path = new ArrayDeque<>(List.of(entry));
    rank[entry.index()] = 0;
    while (!path.isEmpty()) {
      var block = path.getFirst();
      if (visited[block.index()] == block.successors.size()) {
        order.add(path.pop());
      } else {
        var next = block.successors.get(visited[block.index()]++);
        if (rank[next.index()] == UNREACHED) {
          rank[next.index()] = 0;
          path.push(next);
        }
      }
    }
    Collections.reverse(order);
    for (int i = 0; i < order.size(); i++) {
      rank[order.get(i).index()] = i;
    }
  }

  private void findParents() {
    Arrays.fill(parent, Math.min(1, parent.length), parent.length, UNREACHED);
    var walked = new long[parent.length];
    long turn = 0;
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = 1; i < order.size(); i++) {
        int common = UNREACHED;
        turn++;
        for (var predecessor : order.get(i).predecessors) {
          int other = rank[predecessor.index()];
          if (other != UNREACHED && parent[other] != UNREACHED) {
            common = common == UNREACHED ? other : meet(common, other, walked, turn);
          }
        }
        changed |= parent[i] != common;
        parent[i] = common;
      }
    }
  }

  /**
   * The blocks that this turn has walked through lie below the common one, so a walk ends there. A
   * block with thousands of predecessors would otherwise take their square.
   */
  private int meet(int common, int other, long[] walked, long turn) {
    int a = common;
    int b = other;
    while (a != b) {
      if (a > b) {
        a = parent[a];
      } else if (walked[b] == turn) {
        return a;
      } else {
        walked[b] = turn;
        b = parent[b];
      }
    }
    return a;
  }

  private void numberTree() {
    Arrays.fill(size, 1);
    for (int i = order.size() - 1; i > 0; i--) {
      size[parent[i]] += size[i];
    }
    var taken = new int[order.size()];
    for (int i = 1; i < order.size(); i++) {
      number[i] = number[parent[i]] + 1 + taken[parent[i]];
      taken[parent[i]] += size[i];
    }
  }
}
