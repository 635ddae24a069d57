package dev.irlens.codegen.compare;

import dev.irlens.codegen.backend.Figure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A figure of one function that differs from the base's. */
public record FigureChange(String symbol, Figure figure, long base, long value) {
  /** What is worse comes first: spills, memory, occupancy, and of each the largest change. */
  public static final Comparator<FigureChange> WORST_FIRST =
      Comparator.comparing((FigureChange change) -> !change.isWorse())
          .thenComparing(change -> change.figure.prefers(change.value, change.base))
          .thenComparing(change -> change.figure.cost() == Figure.Cost.NEUTRAL)
          .thenComparing(change -> change.figure.cost())
          .thenComparing(change -> -Math.abs(change.value - change.base));

  /** Of the functions and figures that both have. */
  public static List<FigureChange> between(Output base, Output own) {
    var changes = new ArrayList<FigureChange>();
    own.figures()
        .forEach(
            (symbol, figures) ->
                changes.addAll(of(symbol, base.figures().getOrDefault(symbol, Map.of()), figures)));
    changes.sort(WORST_FIRST);
    return changes;
  }

  public static List<FigureChange> of(
      String symbol, Map<Figure, Long> base, Map<Figure, Long> own) {
    var changes = new ArrayList<FigureChange>();
    own.forEach(
        (figure, value) -> {
          var old = base.get(figure);
          if (old != null && !old.equals(value)) {
            changes.add(new FigureChange(symbol, figure, old, value));
          }
        });
    return changes;
  }

  /** Whether it is what a baseline calls a regression. */
  public boolean isWorse() {
    return figure.worsened(base, value);
  }
}
