package dev.irlens.passes.trace;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a pass did to an instruction.
 *
 * @param step its index in the trace of the function; none if the annotated copy went otherwise
 * @param description what follows the pass's name in a sentence
 * @param lineBefore where the instruction is in the text before that step, counting from 0
 * @param lineAfter the same after it
 */
public record Event(
    Kind kind,
    String pass,
    @Nullable Integer step,
    String description,
    @Nullable Integer lineBefore,
    @Nullable Integer lineAfter) {
  /** What happened. */
  public enum Kind {
    MADE,
    CHANGED,
    MOVED,
    COPIED,
    REPLACED,
    REMOVED;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public String sentence() {
    return pass + " " + description + ".";
  }

  /** An instruction as a sentence quotes it. */
  static String quote(String instruction) {
    return "`" + instruction.replaceFirst(", ![a-zA-Z].*| ; .*|, debug-location .*", "") + "`";
  }
}
