package dev.irlens.passes.diff;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.DeltaType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Pairs the lines of two texts, in rounds with ever looser keys. A later round pairs lines only
 * between the same two earlier pairs. An empty key matches nothing.
 */
public final class Matching {
  public static final int NONE = -1;

  private final int[] leftOfRight;
  private final int[] rightOfLeft;

  /** The lines on the right that were paired out of order, and so bound no gap. */
  private final BitSet moved = new BitSet();

  public Matching(int leftLines, int rightLines) {
    rightOfLeft = new int[leftLines];
    leftOfRight = new int[rightLines];
    Arrays.fill(rightOfLeft, NONE);
    Arrays.fill(leftOfRight, NONE);
  }

  /** The matching of one round. */
  public static Matching of(List<String> left, List<String> right) {
    return new Matching(left.size(), right.size()).inOrder(left, right);
  }

  public int leftOf(int right) {
    return leftOfRight[right];
  }

  public int rightOf(int left) {
    return rightOfLeft[left];
  }

  /** Pairs what a diff finds equal, in each gap that is left. */
  public Matching inOrder(List<String> left, List<String> right) {
    int leftStart = 0;
    int rightStart = 0;
    for (int end = 0; end <= right.size(); end++) {
      boolean last = end == right.size();
      if (last || (leftOfRight[end] != NONE && !moved.get(end))) {
        int leftEnd = last ? left.size() : leftOfRight[end];
        if (leftStart < leftEnd && rightStart < end) {
          diff(
              left,
              free(rightOfLeft, leftStart, leftEnd),
              right,
              free(leftOfRight, rightStart, end));
        }
        leftStart = leftEnd + 1;
        rightStart = end + 1;
      }
    }
    return this;
  }

  /** Pairs the lines that are left with the first that has their key, wherever it is. */
  public Matching anywhere(List<String> left, List<String> right) {
    var waiting = new HashMap<String, ArrayDeque<Integer>>();
    for (int line : free(rightOfLeft, 0, left.size())) {
      waiting.computeIfAbsent(left.get(line), none -> new ArrayDeque<>()).add(line);
    }
    waiting.remove("");
    for (int line : free(leftOfRight, 0, right.size())) {
      var same = waiting.get(right.get(line));
      if (same != null && !same.isEmpty()) {
        pair(same.remove(), line);
        moved.set(line);
      }
    }
    return this;
  }

  private void diff(
      List<String> left, List<Integer> leftLines, List<String> right, List<Integer> rightLines) {
    // A diff takes the square of the differences, so lines without any partner are kept from it.
    var ours = withKeysOf(leftLines, left, rightLines, right);
    var theirs = withKeysOf(rightLines, right, leftLines, left);
    var patch =
        DiffUtils.diff(
            ours.stream().map(left::get).toList(),
            theirs.stream().map(right::get).toList(),
            new MyersDiffWithLinearSpace<>(),
            null,
            true);
    for (var delta : patch.getDeltas()) {
      for (int i = 0; delta.getType() == DeltaType.EQUAL && i < delta.getSource().size(); i++) {
        pair(
            ours.get(delta.getSource().getPosition() + i),
            theirs.get(delta.getTarget().getPosition() + i));
      }
    }
  }

  private static List<Integer> withKeysOf(
      List<Integer> lines, List<String> keys, List<Integer> otherLines, List<String> otherKeys) {
    var wanted = new HashSet<String>();
    otherLines.forEach(line -> wanted.add(otherKeys.get(line)));
    wanted.remove("");
    return lines.stream().filter(line -> wanted.contains(keys.get(line))).toList();
  }

  private static List<Integer> free(int[] partners, int from, int to) {
    return IntStream.range(from, to).filter(line -> partners[line] == NONE).boxed().toList();
  }

  private void pair(int left, int right) {
    rightOfLeft[left] = right;
    leftOfRight[right] = left;
  }
}
