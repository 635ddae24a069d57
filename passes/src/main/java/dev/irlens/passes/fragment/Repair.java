package dev.irlens.passes.fragment;

import static java.util.stream.Collectors.joining;

import dev.irlens.passes.tool.ToolException;
import java.util.List;

/**
 * A piece of IR, completed to a module. No tool runs for it, so LLVM may still reject what was
 * wrong in the piece itself.
 *
 * @param text the module, whose first comment lists the assumptions
 */
public record Repair(String text, List<String> assumptions) {
  /** In characters. */
  public static final int LARGEST_TEXT = 8 << 20;

  /**
   * A module that lacks nothing stays as it is.
   *
   * @throws ToolException if the text has no IR, or is too long
   */
  public static Repair of(String fragment) {
    if (fragment.length() > LARGEST_TEXT) {
      throw new ToolException(
          "A fragment may have up to "
              + (LARGEST_TEXT >> 20)
              + " MB. Cut functions out of a module with llvm-extract.");
    }
    var assumptions = new Assumptions();
    var excerpts = Wrapping.takeOff(fragment, assumptions);
    if (excerpts.isEmpty()) {
      throw new ToolException("There is no LLVM IR in this text.");
    }
    var draft = Enclosure.of(excerpts, assumptions);
    Dangling.drop(draft);
    Numbers.name(draft);
    Edges.complete(draft);
    Parameters.add(draft);
    MissingNames.declare(draft);
    if (assumptions.sentences().isEmpty()) {
      return new Repair(fragment, List.of());
    }
    Intrinsics.chooseTarget(draft);
    var assumed = assumptions.sentences();
    var comment = assumed.stream().map(each -> ";   " + each + "\n").collect(joining());
    var module = "; Completed from a fragment:\n" + comment + "\n" + draft.text().strip() + "\n";
    return new Repair(fragment.contains("\r\n") ? module.replace("\n", "\r\n") : module, assumed);
  }
}
