package dev.irlens.server.features;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A function's figures and their run in a few words. */
final class FigureText {
  /** Which of the unchanged figures are named. */
  enum Detail {
    ALL,
    NOT_ZERO,
    MAIN
  }

  static final String BESIDE = " · ";

  private static final Set<Figure> MINOR =
      EnumSet.of(
          Figure.AGPRS,
          Figure.SGPRS,
          Figure.RELOADS,
          Figure.SPILL_LOAD_BYTES,
          Figure.LDS_BYTES,
          Figure.SHARED_BYTES);

  private FigureText() {}

  static String pipeline(Run run) {
    return (run.pipeline().isNone() ? "no opt" : run.pipeline().title()) + caveat(run);
  }

  static String caveat(Run run) {
    return run.caveat().map(text -> BESIDE + text).orElse("");
  }

  static String signed(long change) {
    return change == 0 ? "" : " (%+d)".formatted(change);
  }

  /** The target, the clone if it is one, and the figures with their changes. */
  static String labelled(Resources now, Map<Figure, Long> before, Detail detail) {
    var parts = parts(now, before, detail);
    // Without ptxas, local memory is all that is known of an NVIDIA function.
    boolean onlyLocal = now.figures().keySet().equals(Set.of(Figure.LOCAL_BYTES));
    var nothing = onlyLocal ? "no local memory" : "no spills";
    return (now.label() + " " + cloneOf(now)).strip()
        + ": "
        + (parts.isEmpty() ? nothing : String.join(", ", parts));
  }

  /** What a pass has added to the function's name, such as {@code .resume}. */
  static String cloneOf(Resources now) {
    var function = now.function();
    return function == null
        ? ""
        : now.symbol().substring(Math.min(now.symbol().length(), function.plain().length()));
  }

  static List<String> parts(Resources now, Map<Figure, Long> before, Detail detail) {
    var parts = new ArrayList<String>();
    for (var each : now.figures().entrySet()) {
      var figure = each.getKey();
      long value = each.getValue();
      long change = value - before.getOrDefault(figure, value);
      if (figure == Figure.DYNAMIC_STACK) {
        if (value != 0) {
          parts.add(figure.unit() + signed(change));
        }
      } else if (change != 0 || isNamed(figure, value, detail)) {
        parts.add(now.describe(figure) + signed(change));
      }
    }
    return parts;
  }

  private static boolean isNamed(Figure figure, long value, Detail detail) {
    boolean tells = value != 0 || figure == Figure.OCCUPANCY;
    return switch (detail) {
      case ALL -> true;
      case NOT_ZERO -> tells;
      case MAIN -> tells && !MINOR.contains(figure);
    };
  }
}
