package dev.irlens.server.features;

import static dev.irlens.server.features.FigureText.BESIDE;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.compare.FigureChange;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The lenses above one function. Where they would make a long line, each says less. */
final class LensLine {
  private static final int MOST_CHARACTERS = 90;

  /**
   * One lens before it is worded.
   *
   * @param brief without the pipeline; empty if a long line does without this lens
   */
  private record Lens(Run run, Action full, String brief) {}

  private final Span place;
  private final boolean hasSeveralRuns;
  private final List<Lens> lenses = new ArrayList<>();
  private final Set<Run> changed = new LinkedHashSet<>();

  LensLine(Span place, boolean hasSeveralRuns) {
    this.place = place;
    this.hasSeveralRuns = hasSeveralRuns;
  }

  void addFrame(Run run, long size, Map<Figure, Long> before) {
    long change = size - before.getOrDefault(Figure.FRAME_BYTES, size);
    if (change != 0) {
      changed.add(run);
    }
    var frame = "Frame: " + size + " bytes" + FigureText.signed(change);
    var origin = hasSeveralRuns ? run.title() + FigureText.caveat(run) : FigureText.pipeline(run);
    var full =
        new Action(frame + BESIDE + origin, Action.Kind.SPLIT_FUNCTIONS, place, null, run.id());
    // A long line has a size once. Frames come first in it.
    boolean repeats = lenses.stream().anyMatch(lens -> lens.brief.equals(frame));
    var brief = lenses.isEmpty() || !run.generatesCode() ? frame : frame + onTarget(run);
    lenses.add(new Lens(run, full, repeats ? "" : brief));
  }

  void addFigures(Run run, Resources now, Map<Figure, Long> before) {
    if (hasChanged(now, before)) {
      changed.add(run);
    }
    var title =
        FigureText.labelled(now, before, FigureText.Detail.NOT_ZERO)
            + BESIDE
            + FigureText.pipeline(run);
    var symbol = Map.<String, Object>of("symbol", now.symbol());
    var full = new Action(title, Action.Kind.COMPILE, place, now.target(), run.id(), symbol);
    lenses.add(new Lens(run, full, brief(now, before)));
  }

  List<Action> actions() {
    if (lenses.stream().mapToInt(lens -> lens.full.title().length()).sum() <= MOST_CHARACTERS) {
      return lenses.stream().map(Lens::full).toList();
    }
    var kept = lenses.stream().filter(lens -> !lens.brief.isEmpty()).toList();
    var actions = new ArrayList<Action>();
    for (int i = 0; i < kept.size(); i++) {
      var lens = kept.get(i);
      var pipeline = FigureText.pipeline(lens.run);
      boolean nextShares =
          i + 1 < kept.size() && FigureText.pipeline(kept.get(i + 1).run).equals(pipeline);
      actions.add(lens.full.titled(nextShares ? lens.brief : lens.brief + BESIDE + pipeline));
    }
    return actions;
  }

  /** A lens for each run in which a figure is not that of the base. */
  List<Action> comparisons(String base) {
    var actions = new ArrayList<Action>();
    for (var run : changed) {
      var title = "Differs from " + base + onTarget(run);
      actions.add(new Action(title, Action.Kind.COMPARE, place, null, run.id()));
    }
    return actions;
  }

  private String brief(Resources now, Map<Figure, Long> before) {
    var labelled = FigureText.labelled(now, before, FigureText.Detail.MAIN);
    var clone = FigureText.cloneOf(now);
    if (clone.isEmpty() || lenses.isEmpty()) {
      return labelled;
    }
    var parts = FigureText.parts(now, before, FigureText.Detail.MAIN);
    boolean matters = now.spillWeight() > 0 || hasChanged(now, before);
    if (parts.isEmpty() || (hasSeveralRuns && !matters)) {
      return "";
    }
    return clone + ": " + String.join(", ", parts);
  }

  private static boolean hasChanged(Resources now, Map<Figure, Long> before) {
    return !FigureChange.of(now.symbol(), before, now.figures()).isEmpty();
  }

  private String onTarget(Run run) {
    return hasSeveralRuns ? " on " + run.target().label() : "";
  }
}
