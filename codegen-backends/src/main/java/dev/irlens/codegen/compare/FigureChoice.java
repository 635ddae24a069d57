package dev.irlens.codegen.compare;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.passes.tool.ToolException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Picks the figure of a function that a user means. */
public final class FigureChoice {
  /** The names that mean the target's own figure for something. */
  private static final Map<String, Predicate<Figure>> GENERAL =
      Map.of(
          "spills", figure -> figure.cost() == Figure.Cost.SPILL,
          "stack", figure -> figure.cost() == Figure.Cost.MEMORY && figure != Figure.FRAME_BYTES,
          "frame", figure -> figure == Figure.FRAME_BYTES);

  private static final List<String> USUAL_ORDER = List.of("spills", "frame", "stack");

  private FigureChoice() {}

  /** Whether a function has anything of what a name means. */
  public static boolean isAboveZero(@Nullable String name, Map<Figure, Long> figures) {
    Predicate<Figure> meant =
        name == null
            ? figure -> GENERAL.values().stream().anyMatch(general -> general.test(figure))
            : GENERAL.getOrDefault(name, figure -> figure.key().equals(name));
    return figures.entrySet().stream()
        .anyMatch(each -> meant.test(each.getKey()) && each.getValue() > 0);
  }

  /**
   * Throws a {@link ToolException} that lists the figures if none fits.
   *
   * @param name none for the first of spills, frame and stack that is not 0
   */
  public static Figure of(@Nullable String name, String symbol, Map<Figure, Long> figures) {
    var exact = figures.keySet().stream().filter(figure -> figure.key().equals(name)).findFirst();
    if (exact.isPresent()) {
      return exact.get();
    }
    for (var general : name == null ? USUAL_ORDER : List.of(name)) {
      var fitting =
          figures.keySet().stream().filter(GENERAL.getOrDefault(general, figure -> false)).toList();
      var found =
          fitting.stream().filter(figure -> figures.getOrDefault(figure, 0L) > 0).findFirst();
      if (found.isPresent() || (name != null && !fitting.isEmpty())) {
        return found.orElseGet(() -> fitting.get(0));
      }
    }
    var known = figures.keySet().stream().map(Figure::key).collect(joining(", "));
    var lack =
        name == null
            ? " has no spills, coroutine frame or stack frame."
            : " has no figure " + name + ".";
    throw new ToolException(
        "@" + symbol + lack + (known.isEmpty() ? "" : " Its figures are: " + known + "."));
  }
}
