package dev.irlens.server.features;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.document.Part;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What the register allocator did with a function or with one of its values. */
record SpillHover(View view, Markdown out) {
  private static final int MOST_SLOTS = 8;

  private record Slot(Run run, Spill spill) {}

  void value(Site site) {
    var slots = new ArrayList<Slot>();
    for (var results : view.report().runs()) {
      results.spills().stream()
          .filter(spill -> spill.values().stream().anyMatch(value -> value.site().equals(site)))
          .forEach(spill -> slots.add(new Slot(results.run(), spill)));
    }
    if (slots.isEmpty()) {
      return;
    }
    var rows = new ArrayList<>(List.of(List.of("slot", "bytes", "run", "in", "reloaded on")));
    for (var each : slots.subList(0, Math.min(MOST_SLOTS, slots.size()))) {
      var slot = each.spill;
      var reloads =
          slot.reloads().stream().flatMap(reload -> reload.span(view.snapshot()).stream()).toList();
      rows.add(
          List.of(
              "" + slot.slot(),
              "" + slot.bytes(),
              Markdown.escape(each.run.title()),
              Markdown.code(
                  view.report().names().brief(slot.function()).orElse(slot.function().toString())),
              reloads.isEmpty()
                  ? "no line that is known"
                  : Hovers.lines(view.snapshot().text(), reloads.stream())));
    }
    out.add(
            "**Spilled**"
                + (slots.size() > MOST_SLOTS
                    ? " to " + slots.size() + " slots, of which the first are:"
                    : ""))
        .table(2, rows);
  }

  void function(Part function) {
    boolean counted = false;
    for (var results : view.report().runs()) {
      for (var each : results.resources()) {
        if (Objects.equals(each.function(), function.name())) {
          var figures = FigureText.labelled(each, Map.of(), FigureText.Detail.ALL);
          out.add(
              Markdown.escape(figures + FigureText.BESIDE + FigureText.pipeline(results.run())));
          each.sentences().forEach(sentence -> out.add(Markdown.escape(sentence)));
          counted |=
              each.figures().containsKey(Figure.VGPRS)
                  || each.figures().containsKey(Figure.SPILL_STORE_BYTES);
        }
      }
    }
    // A GPU's back end has a count of its own, which an estimate would only contradict.
    if (!counted) {
      estimate(function);
    }
  }

  private void estimate(Part function) {
    PressureEstimate.of(view.snapshot(), function)
        .filter(pressure -> pressure.peak() > 0)
        .ifPresent(
            pressure ->
                out.add(
                    "Register pressure, estimated from SSA liveness: at most "
                        + pressure.peak()
                        + " words of 32 bits, on "
                        + Hovers.lines(view.snapshot().text(), Stream.of(pressure.peakAt()))
                        + ". Live there, the largest first: "
                        + Hovers.list(pressure.liveAtPeak())
                        + "."));
  }
}
