package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines of text above functions and RUN lines, and the hints within lines. */
public final class Lenses {
  /** A word or two after the end of an instruction. */
  public record Hint(int offset, String label, String tooltip) {}

  private Lenses() {}

  public static List<Action> of(View view) {
    var lenses = new ArrayList<Action>();
    var report = view.report();
    for (var line : report.runLines()) {
      var title =
          switch (line.status()) {
            case PASS -> "Passes" + (line.reason().isEmpty() ? "" : ": " + line.reason());
            case FAIL -> "Fails: " + line.reason();
            case SKIPPED -> "Skipped: " + line.reason();
          };
      lenses.add(new Action(title, Action.Kind.RUN_LINE_OUTPUT, line.span(), null));
    }
    var places = new HashMap<Name, Span>();
    view.snapshot().functions().forEach(part -> places.putIfAbsent(part.name(), part.nameSpan()));
    report.frames().stream()
        .filter(frame -> places.containsKey(frame.function()))
        .forEach(
            frame ->
                lenses.add(
                    new Action(
                        "Frame: " + frame.size() + " bytes",
                        Action.Kind.SPLIT_FUNCTIONS,
                        requireNonNull(places.get(frame.function())),
                        null)));
    var earlier = new HashMap<String, Resources>();
    view.earlier().forEach(each -> earlier.put(each.symbol() + " " + each.label(), each));
    for (var each : report.resources()) {
      var place = places.get(each.function());
      if (place != null) {
        lenses.add(
            new Action(
                figures(
                    each,
                    Optional.ofNullable(earlier.get(each.symbol() + " " + each.label())),
                    false),
                Action.Kind.COMPILE,
                place,
                each.flags().isEmpty() ? each.target() : null));
      }
    }
    return lenses;
  }

  /**
   * The figures with their changes. Unless all are wanted, those that are and were 0 are left out.
   */
  static String figures(Resources now, Optional<Resources> before, boolean all) {
    var parts = new ArrayList<String>();
    now.figures()
        .forEach(
            (figure, value) -> {
              long change =
                  before.map(each -> each.figures().get(figure)).map(old -> value - old).orElse(0L);
              if (figure == Figure.DYNAMIC_STACK ? value != 0 : all || value != 0 || change != 0) {
                parts.add(
                    (figure == Figure.DYNAMIC_STACK ? "" : value + " ")
                        + figure.unit()
                        + (change == 0 ? "" : " (%+d)".formatted(change)));
              }
            });
    var function = now.function();
    var clone =
        function == null
            ? ""
            : now.symbol().substring(Math.min(now.symbol().length(), function.plain().length()));
    return now.label()
        + (clone.isEmpty() ? "" : " " + clone)
        + ": "
        + (!parts.isEmpty()
            ? String.join(", ", parts)
            : now.figures().size() == 1 ? "no memory" : "no spills");
  }

  public static List<Hint> hints(View view, Span range) {
    var visible =
        view.snapshot().partsIn(range).stream().map(Part::name).collect(Collectors.toSet());
    var places = new Site.Finder(view.snapshot());
    var marks = new TreeMap<Integer, Map<String, Set<String>>>();
    for (var spill : view.report().spills()) {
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
                                      span.end(), none -> new TreeMap<>(Comparator.reverseOrder()))
                                  .computeIfAbsent(what, none -> new TreeSet<>())
                                  .add(spill.target())));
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
