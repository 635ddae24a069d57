package dev.irlens.server.features;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.compare.FigureChange;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Pinned;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines of text above functions and RUN lines, and the hints within lines. */
public final class Lenses {
  /** A word or two after the end of an instruction. */
  public record Hint(int offset, String label, String tooltip) {}

  /** What becomes of the figures that are and were 0. */
  enum Zeros {
    SHOWN,
    LEFT_OUT
  }

  static final String BESIDE = " · ";

  private Lenses() {}

  /** Changes are those since a function was last edited, or else from a base that is pinned. */
  public static List<Action> of(View view, @Nullable Pinned pinned) {
    var lenses = ofRunLines(view);
    var places = new HashMap<Name, Span>();
    view.snapshot().functions().forEach(part -> places.putIfAbsent(part.name(), part.nameSpan()));
    var runs = view.report().runs();
    var earlier = new HashMap<Run, Map<String, Map<Figure, Long>>>();
    var all = runs.stream().map(Results::run).toList();
    all.forEach(
        run ->
            earlier.put(run, pinned == null ? beforeEdit(view, run) : pinned.figuresFor(run, all)));
    var differing = new LinkedHashSet<Map.Entry<Span, Run>>();
    for (var frame : view.report().frames()) {
      var run = view.report().runOf(frame);
      var place = places.get(frame.function());
      if (place != null) {
        var before =
            earlier.getOrDefault(run, Map.of()).getOrDefault(frame.function().plain(), Map.of());
        long change = frame.size() - before.getOrDefault(Figure.FRAME_BYTES, frame.size());
        if (change != 0) {
          differing.add(Map.entry(place, run));
        }
        var title =
            "Frame: "
                + frame.size()
                + " bytes"
                + signed(change)
                + BESIDE
                + (runs.size() == 1 ? pipeline(run) : run.title() + caveat(run));
        lenses.add(new Action(title, Action.Kind.SPLIT_FUNCTIONS, place, null, run.id()));
      }
    }
    for (var results : runs) {
      var run = results.run();
      for (var each : results.resources()) {
        var place = places.get(each.function());
        if (place != null) {
          var before = earlier.getOrDefault(run, Map.of()).getOrDefault(each.symbol(), Map.of());
          if (!FigureChange.of(each.symbol(), before, each.figures()).isEmpty()) {
            differing.add(Map.entry(place, run));
          }
          var title = figures(each, before, Zeros.LEFT_OUT) + BESIDE + pipeline(run);
          var symbol = Map.<String, Object>of("symbol", each.symbol());
          lenses.add(
              new Action(title, Action.Kind.COMPILE, place, each.target(), run.id(), symbol));
        }
      }
    }
    if (pinned != null) {
      for (var each : differing) {
        var run = each.getValue();
        var title =
            "Differs from "
                + pinned.base().title()
                + (runs.size() == 1 ? "" : " on " + run.target().label());
        lenses.add(new Action(title, Action.Kind.COMPARE, each.getKey(), null, run.id()));
      }
    }
    return lenses;
  }

  private static Map<String, Map<Figure, Long>> beforeEdit(View view, Run run) {
    var figures = new HashMap<String, Map<Figure, Long>>();
    view.earlier()
        .getOrDefault(run.id(), List.of())
        .forEach(each -> figures.put(each.symbol(), each.figures()));
    return figures;
  }

  private static String signed(long change) {
    return change == 0 ? "" : " (%+d)".formatted(change);
  }

  /** A line keeps a lens while it runs again, or the text would jump at every key. */
  private static List<Action> ofRunLines(View view) {
    var lenses = new ArrayList<Action>();
    for (var line : view.report().runLines()) {
      var title =
          switch (line.status()) {
            case PASS -> "Passes" + (line.reason().isEmpty() ? "" : ": " + line.reason());
            case FAIL -> "Fails: " + line.reason();
            case SKIPPED -> "Skipped: " + line.reason();
          };
      lenses.add(new Action(title, Action.Kind.RUN_LINE_OUTPUT, line.span()));
    }
    if (lenses.isEmpty() && !view.settled()) {
      Script.read(view.snapshot())
          .lines()
          .forEach(
              line ->
                  lenses.add(
                      new Action("Waiting for LLVM", Action.Kind.RUN_LINE_OUTPUT, line.span())));
    }
    return lenses;
  }

  static String pipeline(Run run) {
    return (run.pipeline().isNone() ? "no opt" : run.pipeline().title()) + caveat(run);
  }

  private static String caveat(Run run) {
    return run.caveat().map(text -> BESIDE + text).orElse("");
  }

  /** The figures with their changes. */
  static String figures(Resources now, Map<Figure, Long> before, Zeros zeros) {
    var parts = new ArrayList<String>();
    now.figures()
        .forEach(
            (figure, value) -> {
              long change = value - before.getOrDefault(figure, value);
              if (figure == Figure.DYNAMIC_STACK
                  ? value != 0
                  : zeros == Zeros.SHOWN
                      || figure == Figure.OCCUPANCY
                      || value != 0
                      || change != 0) {
                parts.add(
                    (figure == Figure.DYNAMIC_STACK ? figure.unit() : now.describe(figure))
                        + signed(change));
              }
            });
    var function = now.function();
    var clone =
        function == null
            ? ""
            : now.symbol().substring(Math.min(now.symbol().length(), function.plain().length()));
    // Without ptxas, local memory is all that is known of an NVIDIA function.
    boolean onlyLocal = now.figures().keySet().equals(Set.of(Figure.LOCAL_BYTES));
    var nothing = onlyLocal ? "no local memory" : "no spills";
    return now.label()
        + (clone.isEmpty() ? "" : " " + clone)
        + ": "
        + (parts.isEmpty() ? nothing : String.join(", ", parts));
  }

  public static List<Hint> hints(View view, Span range) {
    var visible =
        view.snapshot().partsIn(range).stream().map(Part::name).collect(Collectors.toSet());
    var places = new Site.Finder(view.snapshot());
    var marks = new TreeMap<Integer, Map<String, Set<String>>>();
    for (var results : view.report().runs()) {
      var label = results.run().target().label();
      for (var spill : results.spills()) {
        var stores =
            Stream.concat(
                spill.stores().stream(), spill.values().stream().map(Annotated.Origin::site));
        Map.of("spill", stores, "reload", spill.reloads().stream())
            .forEach(
                (what, sites) ->
                    sites
                        .filter(site -> visible.contains(site.function()))
                        .flatMap(site -> places.span(site).stream())
                        .filter(span -> range.touches(span.end()))
                        .forEach(
                            span ->
                                marks
                                    .computeIfAbsent(
                                        span.end(),
                                        none -> new TreeMap<>(Comparator.reverseOrder()))
                                    .computeIfAbsent(what, none -> new TreeSet<>())
                                    .add(label)));
      }
    }
    var hints = new ArrayList<Hint>();
    marks.forEach(
        (offset, kinds) ->
            kinds.forEach(
                (what, targets) ->
                    hints.add(
                        new Hint(
                            offset,
                            what + " " + String.join(", ", targets),
                            what.equals("spill")
                                ? "A value is stored to a spill slot here."
                                : "A spilled value is loaded back for this instruction."))));
    return hints;
  }
}
