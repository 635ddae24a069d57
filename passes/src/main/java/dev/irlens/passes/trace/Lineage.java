package dev.irlens.passes.trace;

import static java.util.stream.Collectors.toSet;

import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.regex.Pattern;

/** Finds, in the texts of an annotated copy, the instructions that stem from one of the user's. */
final class Lineage {
  /** Its own, and not that of the call which it was inlined at. */
  private static final Pattern PRINTED_LOCATION = Pattern.compile(" ; irlens\\.ll:(\\d{1,9})");

  private static final Pattern NUMBERS = Pattern.compile("(?<=[%#])\\d+");
  private static final Pattern ATTACHMENTS = Pattern.compile(", ![a-zA-Z].*| ; .*");

  private final Annotated annotated;
  private final int number;

  /** The value's name, or that of a copy of it. */
  private final Pattern name;

  Lineage(Annotated annotated, int number) {
    this.annotated = annotated;
    this.number = number;
    name = Pattern.compile("%irl" + number + "_(?:\\d|\\.(?:us|peel|prol|epil|i|tr)(?![a-z]))*");
  }

  /** Its opcode. A branch that has lost its condition is no longer the same instruction. */
  static String kind(FunctionText.Instruction instruction) {
    return instruction.text().startsWith("br i1 ") ? "br i1" : instruction.opcode();
  }

  /** An instruction without what says nothing of its meaning. */
  static String meaning(FunctionText.Instruction instruction) {
    var bare = ATTACHMENTS.matcher(instruction.text()).replaceFirst("");
    return NUMBERS.matcher(bare).replaceAll("");
  }

  /**
   * Those with its name, unless they have another value's line: passes hand a name on to what
   * replaces a value. What they hoist loses its line, or gets that of a branch.
   */
  List<FunctionText.Instruction> named(List<FunctionText.Instruction> all) {
    return all.stream()
        .filter(each -> name.matcher(each.result()).matches())
        .filter(
            each ->
                lineOf(each) == number || annotated.atLine(lineOf(each)).map(Site::value).isEmpty())
        .toList();
  }

  /** Those with its location: itself, its copies, and what was made in its place. */
  List<FunctionText.Instruction> located(List<FunctionText.Instruction> all) {
    return all.stream().filter(each -> lineOf(each) == number).toList();
  }

  /** Those without a location that read as one of the earlier ones did. */
  static List<FunctionText.Instruction> unlocatedTwins(
      List<FunctionText.Instruction> all, List<FunctionText.Instruction> earlier) {
    var meanings = earlier.stream().map(Lineage::meaning).collect(toSet());
    return all.stream()
        .filter(each -> lineOf(each) == 0 && meanings.contains(meaning(each)))
        .toList();
  }

  private static int lineOf(FunctionText.Instruction instruction) {
    var location = PRINTED_LOCATION.matcher(instruction.text());
    return location.find() ? Integer.parseInt(location.group(1)) : 0;
  }
}
