package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The texts that a plugin has commands for, as actions for an editor without one. */
public final class TextViews {
  private TextViews() {}

  /** Those for the function at an offset, in each run. */
  public static List<Action> at(View view, int offset) {
    var snapshot = view.snapshot();
    if (snapshot.mir() != null || snapshot.functionAt(offset).isEmpty()) {
      return List.of();
    }
    var place = new Span(offset, offset);
    var runs = view.report().runs().stream().map(Results::run).toList();
    var actions = new ArrayList<Action>();
    for (var run : runs) {
      var which = runs.size() == 1 ? "" : FigureText.BESIDE + run.title();
      for (var offer : offers(run, Site.at(snapshot, offset).isPresent())) {
        actions.add(
            new Action(offer.title + which, offer.kind, place, null, run.id(), offer.options));
      }
    }
    if (!runs.isEmpty() && view.request().file() != null) {
      var saved = Map.<String, Object>of("base", Map.of("uri", view.uri()));
      actions.add(
          new Action("Compare with the saved text", Action.Kind.COMPARE, place, null, null, saved));
    }
    if (!runs.isEmpty() && view.request().file() != null && view.request().trust().granted()) {
      var head = Map.<String, Object>of("base", Map.of("revision", "HEAD"));
      actions.add(
          new Action("Compare with the last commit", Action.Kind.COMPARE, place, null, null, head));
    }
    return actions;
  }

  private record Offer(String title, Action.Kind kind, Map<String, Object> options) {}

  private static List<Offer> offers(Run run, boolean onInstruction) {
    var offers = new ArrayList<Offer>();
    offers.add(new Offer("Show the optimised IR", Action.Kind.COMPILE, Map.of("emit", "ir")));
    offers.add(
        new Offer(
            "Show what the pipeline changed",
            Action.Kind.COMPILE,
            Map.of("emit", "ir", "unified", true)));
    offers.add(
        new Offer("Show the timeline of passes", Action.Kind.PASS_LIST, Map.of("times", true)));
    offers.add(
        new Offer("Show what each pass changed", Action.Kind.PASS_LIST, Map.of("diff", true)));
    if (onInstruction) {
      offers.add(
          new Offer("Show the history of this instruction", Action.Kind.PASS_HISTORY, Map.of()));
    }
    if (!run.generatesCode()) {
      return offers;
    }
    var backend = run.target().backend();
    offers.add(new Offer("Show the assembly", Action.Kind.COMPILE, Map.of()));
    offers.add(new Offer("Show the machine IR", Action.Kind.COMPILE, Map.of("emit", "mir")));
    if (backend.measuresByAssembling()) {
      offers.add(new Offer("Show the SASS", Action.Kind.COMPILE, Map.of("emit", "sass")));
    }
    offers.add(new Offer("Show the register pressure", Action.Kind.PRESSURE, Map.of()));
    if (backend.isGpu()) {
      offers.add(new Offer("Try each change that may help", Action.Kind.WHAT_IF, Map.of()));
    }
    return offers;
  }
}
