package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A server command to offer, for a place in the text.
 *
 * @param target the target it is about, if any
 * @param run the id of the run it is about, if any
 * @param options further fields of its argument
 */
public record Action(
    String title,
    Kind kind,
    Span span,
    @Nullable String target,
    @Nullable String run,
    Map<String, Object> options) {
  public Action(String title, Kind kind, Span span, @Nullable String target, @Nullable String run) {
    this(title, kind, span, target, run, Map.of());
  }

  public Action(String title, Kind kind, Span span) {
    this(title, kind, span, null, null);
  }

  Action titled(String other) {
    return new Action(other, kind, span, target, run, options);
  }

  /** The commands that can be offered. */
  public enum Kind {
    COMPILE,
    SPLIT_FUNCTIONS,
    RUN_LINE_OUTPUT,
    CHECK_OUTPUT,
    UPDATE_CHECKS,
    CRASH_INPUT,
    CRASH_COMMAND,
    CRASH_LOG,
    EXTRACT_MIR,
    REDUCE,
    BLAME,
    BISECT,
    COMPARE,
    PASS_LIST,
    PASS_HISTORY,
    PRESSURE,
    WHAT_IF
  }
}
