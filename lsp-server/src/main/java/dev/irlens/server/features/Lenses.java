package dev.irlens.server.features;

import dev.irlens.codegen.backend.Figure;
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
import java.util.LinkedHashMap;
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

  private Lenses() {}

  /** Changes are those since a function was last edited, or else from a base that is pinned. */
  public static List<Action> of(View view, @Nullable Pinned pinned) {
    var runs = view.report().runs();
    var all = runs.stream().map(Results::run).toList();
    var earlier = new HashMap<Run, Map<String, Map<Figure, Long>>>();
    for (var run : all) {
      earlier.put(run, pinned == null ? beforeEdit(view, run) : pinned.figuresFor(run, all));
    }
    var lines = new LinkedHashMap<Name, LensLine>();
    for (var function : view.snapshot().functions()) {
      lines.putIfAbsent(function.name(), new LensLine(function.nameSpan(), runs.size() > 1));
    }
    for (var frame : view.report().frames()) {
      var run = view.report().runOf(frame);
      var line = lines.get(frame.function());
      if (line != null) {
        var before = earlier.getOrDefault(run, Map.of());
        line.addFrame(run, frame.size(), before.getOrDefault(frame.function().plain(), Map.of()));
      }
    }
    for (var results : runs) {
      var before = earlier.getOrDefault(results.run(), Map.of());
      for (var each : results.resources()) {
        var line = lines.get(each.function());
        if (line != null) {
          line.addFigures(results.run(), each, before.getOrDefault(each.symbol(), Map.of()));
        }
      }
    }
    var lenses = ofRunLines(view);
    for (var line : lines.values()) {
      lenses.addAll(line.actions());
      if (pinned != null) {
        lenses.addAll(line.comparisons(pinned.base().title()));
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
