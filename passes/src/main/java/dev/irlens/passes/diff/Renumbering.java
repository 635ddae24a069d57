package dev.irlens.passes.diff;

import static java.util.stream.Collectors.joining;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.Change;
import com.github.difflib.patch.DeltaType;
import com.github.difflib.patch.Patch;
import com.google.common.base.CharMatcher;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Two texts of a function, of which the left has been given the right one's numbers. No two names
 * get the same, so it still means what it did, and the lines that differ are true differences.
 * Every line stays in its place.
 */
public record Renumbering(List<String> left, List<String> right) {
  private static final int CONTEXT_LINES = 3;
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  /** It follows from the branches, in an order that differs from run to run. */
  private static final Pattern PREDECESSORS = Pattern.compile(" +; preds = .*");

  /** A line as its serial names and what is between them. */
  private record Line(String shape, List<String> names, boolean defines) {
    private static final Pattern DEFINITION = Pattern.compile("\\s*\\S+(?: =|:(?:\\s|$))");

    static Line of(String text, Notation notation) {
      var names = new ArrayList<String>();
      var shape =
          notation.replace(
              text,
              name -> {
                names.add(name);
                return DIGITS.removeFrom(name);
              });
      return new Line(
          spaced(shape), names, !names.isEmpty() && DEFINITION.matcher(text).lookingAt());
    }
  }

  public static Renumbering of(String leftText, String rightText, Notation notation) {
    var left = linesOf(leftText);
    var right = linesOf(rightText);
    var ours = left.stream().map(text -> Line.of(text, notation)).toList();
    var theirs = right.stream().map(text -> Line.of(text, notation)).toList();
    var matching =
        Matching.of(withOperands(ours), withOperands(theirs)).inOrder(shapes(ours), shapes(theirs));
    var names = names(ours, theirs, matching);
    var renamed = new ArrayList<String>();
    for (int i = 0; i < left.size(); i++) {
      var line = notation.replace(left.get(i), name -> renamed(name, names));
      int partner = matching.rightOf(i);
      // A longer number pushes a comment along.
      boolean same = partner != Matching.NONE && spaced(line).equals(spaced(right.get(partner)));
      renamed.add(same ? right.get(partner) : line);
    }
    return new Renumbering(renamed, right);
  }

  /** The same for two texts that differ in their serial names at most, and else not. */
  public static String canonical(String text, Notation notation) {
    var serials = new HashMap<String, String>();
    var result = new StringBuilder();
    for (var line : linesOf(text)) {
      var numbered =
          notation.replace(
              line,
              name ->
                  serials.computeIfAbsent(name, none -> DIGITS.removeFrom(name) + serials.size()));
      result.append(spaced(numbered)).append('\n');
    }
    return result.toString();
  }

  /** Takes the right one's line wherever the two differ only in what a pattern finds. */
  public Renumbering ignoring(Pattern registers) {
    UnaryOperator<String> without = line -> spaced(registers.matcher(line).replaceAll("_"));
    var matching =
        Matching.of(left.stream().map(without).toList(), right.stream().map(without).toList());
    var lines = new ArrayList<String>();
    for (int i = 0; i < left.size(); i++) {
      int partner = matching.rightOf(i);
      lines.add(partner == Matching.NONE ? left.get(i) : right.get(partner));
    }
    return new Renumbering(lines, right);
  }

  public boolean differs() {
    return !left.equals(right);
  }

  public String leftText() {
    return textOf(left);
  }

  public String rightText() {
    return textOf(right);
  }

  /** Empty if nothing differs. */
  public String unifiedDiff(String leftName, String rightName) {
    var patch = Patch.generate(left, right, changes());
    return textOf(
        UnifiedDiffUtils.generateUnifiedDiff(leftName, rightName, left, patch, CONTEXT_LINES));
  }

  /** Each run of lines that differ, as one change. */
  private List<Change> changes() {
    UnaryOperator<String> key = line -> " " + line;
    var matching = Matching.of(left.stream().map(key).toList(), right.stream().map(key).toList());
    var changes = new ArrayList<Change>();
    int leftStart = 0;
    int rightStart = 0;
    for (int end = 0; end <= right.size(); end++) {
      int leftEnd = end == right.size() ? left.size() : matching.leftOf(end);
      if (leftEnd == Matching.NONE) {
        continue;
      } else if (leftStart < leftEnd || rightStart < end) {
        changes.add(new Change(DeltaType.CHANGE, leftStart, leftEnd, rightStart, end));
      }
      leftStart = leftEnd + 1;
      rightStart = end + 1;
    }
    return changes;
  }

  /** Definitions have the first say, as a use that differs may be a true difference. */
  private static BiMap<String, String> names(
      List<Line> ours, List<Line> theirs, Matching matching) {
    BiMap<String, String> names = HashBiMap.create();
    for (boolean definitions : List.of(true, false)) {
      for (int i = 0; i < ours.size(); i++) {
        var line = ours.get(i);
        if (matching.rightOf(i) == Matching.NONE || (definitions && !line.defines)) {
          continue;
        }
        var other = theirs.get(matching.rightOf(i)).names;
        int count = Math.min(definitions ? 1 : line.names.size(), other.size());
        for (int n = 0; n < count; n++) {
          if (!names.containsKey(line.names.get(n)) && !names.containsValue(other.get(n))) {
            names.put(line.names.get(n), other.get(n));
          }
        }
      }
    }
    return names;
  }

  private static String renamed(String name, BiMap<String, String> names) {
    var other = names.get(name);
    if (other != null) {
      return other;
    }
    return names.containsValue(name) ? name + ".old" : name;
  }

  /**
   * Unrolled code repeats each shape many times. What its operands are made of tells them apart.
   */
  private static List<String> withOperands(List<Line> lines) {
    var madeOf = new HashMap<String, Integer>();
    var keys = new ArrayList<String>();
    for (var line : lines) {
      int operands = 0;
      for (var name : line.names.subList(line.defines ? 1 : 0, line.names.size())) {
        operands = 31 * operands + madeOf.getOrDefault(name, 0);
      }
      var key = line.shape + operands;
      if (line.defines) {
        madeOf.put(line.names.get(0), key.hashCode());
      }
      keys.add(key);
    }
    return keys;
  }

  private static List<String> shapes(List<Line> lines) {
    return lines.stream().map(Line::shape).toList();
  }

  private static List<String> linesOf(String text) {
    return text.lines()
        .map(line -> line.contains("; preds") ? PREDECESSORS.matcher(line).replaceFirst("") : line)
        .toList();
  }

  private static String textOf(List<String> lines) {
    return lines.stream().map(line -> line + "\n").collect(joining());
  }

  private static String spaced(String line) {
    return CharMatcher.anyOf(" \t").collapseFrom(line, ' ');
  }
}
