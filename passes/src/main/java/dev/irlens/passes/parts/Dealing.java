package dev.irlens.passes.parts;

import static dev.irlens.passes.parts.Partition.PART_SIZE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;

/** Where one part ends and the next begins. */
public enum Dealing {
  /** Where a name's hash says so, so that an edit moves no other part's bounds. */
  FOR_REUSE,

  /** Few parts start few tools. They get ever smaller, so that all cores finish together. */
  FOR_ONE_RUN;

  private static final int LARGEST_PART = 16;

  /** Takes the groups of definitions that are tied, in the order of the module. */
  List<List<Entity>> shares(List<List<Entity>> groups) {
    var shares = new ArrayList<List<Entity>>();
    var share = new ArrayList<Entity>();
    long undealt = groups.stream().mapToLong(Dealing::sizeOf).sum();
    long size = 0;
    for (var group : groups) {
      share.addAll(group);
      size += sizeOf(group);
      if (this == FOR_REUSE ? size >= PART_SIZE && drawsTheLot(group) : size >= nextSize(undealt)) {
        shares.add(List.copyOf(share));
        share.clear();
        undealt -= size;
        size = 0;
      }
    }
    if (!share.isEmpty()) {
      shares.add(share);
    }
    return shares;
  }

  private static boolean drawsTheLot(List<Entity> group) {
    int lot = Hashing.murmur3_32_fixed().hashString(group.get(0).name(), UTF_8).asInt();
    return Math.floorMod(lot, PART_SIZE) < sizeOf(group);
  }

  private static long nextSize(long undealt) {
    long fair = undealt / (Runtime.getRuntime().availableProcessors() + 1);
    return Longs.constrainToRange(fair, PART_SIZE, (long) LARGEST_PART * PART_SIZE);
  }

  private static long sizeOf(List<Entity> group) {
    return group.stream().mapToLong(each -> each.text().length()).sum();
  }
}
