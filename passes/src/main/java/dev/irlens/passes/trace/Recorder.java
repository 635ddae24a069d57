package dev.irlens.passes.trace;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the trace of one tool as its log is read. */
final class Recorder {
  private final String tool;
  private final List<Trace.Step> steps = new ArrayList<>();
  private final List<String> ran = new ArrayList<>();
  private final FunctionText start;
  private FunctionText current;

  Recorder(String tool, FunctionText start) {
    this.tool = tool;
    this.start = start;
    current = start;
  }

  FunctionText current() {
    return current;
  }

  /** Notes that a pass ran, and gives its position. */
  int ran(String pass) {
    ran.add(pass);
    return ran.size() - 1;
  }

  int lastPosition() {
    return ran.size() - 1;
  }

  void changed(String pass, int position, FunctionText after, Trace.@Nullable FlagName flag) {
    steps.add(new Trace.Step(pass, tool, current, after, position, flag));
    current = after;
  }

  /** Takes another print of the same function, from which the next change starts. */
  void reprinted(FunctionText text) {
    if (!text.equals(current)) {
      current = text;
    }
  }

  Trace trace() {
    return new Trace(start, List.copyOf(steps), List.copyOf(ran), null);
  }
}
