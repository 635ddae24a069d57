package dev.irlens.server.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.irlens.codegen.advice.Trials;
import dev.irlens.codegen.backend.Tunings;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.features.PressureEstimate;
import dev.irlens.server.query.Pressures;
import dev.irlens.server.query.WhatIf;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The JSON of pressure and of trials, for the command line and for editors.
 *
 * @param firstLine the number of a text's first line
 */
public record KernelRows(Snapshot snapshot, Demangling names, int firstLine) {
  /** The back end's count, or else an estimate that says why it is one. */
  public ObjectNode pressure(Name function, Run run, Pressures.Found found) {
    var json =
        rows().about(function.plain()).put("target", run.target().name()).put("run", run.id());
    var pressure = found.pressure();
    if (pressure == null) {
      return estimate(json, function, found.whyNot());
    }
    var places = new Site.Finder(snapshot);
    json.put("estimated", false).put("method", pressure.source()).put("unit", pressure.unit());
    var limit = pressure.limit();
    if (limit != null) {
      json.put("limit", limit.registers()).put("limitText", limit.sentence() + ".");
      var steps = json.put("occupancyUnit", limit.unit().noun()).putArray("steps");
      limit
          .steps()
          .forEach(
              step ->
                  steps
                      .addObject()
                      .put("registers", step.registers())
                      .put("occupancy", step.occupancy()));
    }
    json.put("peak", pressure.peak()).put("excess", pressure.excess());
    if (pressure.inMemory() > 0) {
      json.put("inMemory", pressure.inMemory());
    }
    Optional.ofNullable(pressure.peakAt())
        .flatMap(places::span)
        .ifPresent(span -> json.put("peakLine", lineOf(span)));
    if (!pressure.caveat().isEmpty()) {
      json.put("note", pressure.caveat());
    }
    var lines = json.putArray("lines");
    for (var line : pressure.lines()) {
      var row = add(lines, places.span(line.site()).orElseThrow(), line.registers());
      new TreeMap<>(line.kinds())
          .forEach(
              (kind, count) -> row.put(kind.key(), Math.max(count, row.path(kind.key()).asInt())));
    }
    var groups = json.putArray("liveAtPeak");
    for (var group : pressure.live()) {
      var values =
          groups
              .addObject()
              .put("description", group.description())
              .put("registers", group.registers())
              .putArray("values");
      group.values().forEach(value -> values.add(value.describe(function)));
    }
    return json;
  }

  public ObjectNode whatIf(WhatIf.Table table, Run run) {
    var json =
        rows()
            .about(table.kernel().symbol())
            .put("target", run.target().name())
            .put("run", run.id());
    json.set("now", rows().resources(table.kernel(), run));
    json.put("verdict", verdict(table));
    var trials = json.putArray("trials");
    for (var trial : table.trials()) {
      var candidate = trial.candidate();
      var row =
          trials
              .addObject()
              .put("kind", candidate.kind().id())
              .put("change", names.in(candidate.action()))
              .put("obligation", "It " + candidate.obligation() + ".")
              .put("best", trial.equals(table.best()));
      Optional.ofNullable(trial.figures())
          .ifPresent(figures -> row.set("resources", rows().resources(figures, run)));
      var edits = row.putArray("edits");
      Tunings.edits(snapshot, candidate.tunings()).stream()
          .sorted(Edit.IN_ORDER)
          .forEach(edit -> edits.add(edit(edit)));
    }
    return json;
  }

  public JsonRows rows() {
    return new JsonRows(new SourceNames(snapshot), names);
  }

  private static String verdict(WhatIf.Table table) {
    var best = table.best();
    if (Trials.spilled(table.kernel()) == 0) {
      return "It does not spill to memory as it is.";
    } else if (table.trials().isEmpty()) {
      return "irlens knows no change to try.";
    } else if (best == null) {
      return "Nothing that was tried ends the spills, or lessens them.";
    }
    return Trials.spilled(requireNonNull(best.figures())) == 0
        ? "The marked change is the least restrictive that ends the spills."
        : "Nothing that was tried ends the spills. The marked change leaves the fewest.";
  }

  private ObjectNode edit(Edit edit) {
    var start = snapshot.text().position(edit.span().start());
    var end = snapshot.text().position(edit.span().end());
    return JsonReport.object()
        .put("line", start.line() + firstLine)
        .put("column", start.column() + firstLine)
        .put("endLine", end.line() + firstLine)
        .put("endColumn", end.column() + firstLine)
        .put("text", edit.text());
  }

  private ObjectNode estimate(ObjectNode json, Name function, String reason) {
    json.put("estimated", true)
        .put("method", "an estimate from the text, before any pass")
        .put("unit", "words of 32 bits");
    json.put("note", "This is an estimate: " + CharMatcher.is('.').trimTrailingFrom(reason) + ".");
    var estimate =
        snapshot
            .function(function)
            .flatMap(part -> PressureEstimate.of(snapshot, part))
            .orElse(null);
    var lines = json.put("peak", estimate == null ? 0 : estimate.peak()).putArray("lines");
    var groups = json.putArray("liveAtPeak");
    if (estimate != null) {
      json.put("peakLine", lineOf(estimate.peakAt()));
      for (int i = 0; i < estimate.words().size(); i++) {
        add(lines, estimate.instructions().get(i), estimate.words().get(i));
      }
      var values =
          groups
              .addObject()
              .put("description", "values of the text")
              .put("registers", estimate.peak())
              .putArray("values");
      estimate.liveAtPeak().forEach(value -> values.add(value.toString()));
    }
    return json;
  }

  /** Several instructions may stand on one line. */
  ObjectNode add(ArrayNode lines, Span instruction, long registers) {
    int line = lineOf(instruction);
    var row =
        lines.path(lines.size() - 1) instanceof ObjectNode last && last.path("line").asInt() == line
            ? last
            : lines.addObject().put("line", line);
    return row.put("registers", Math.max(registers, row.path("registers").asLong()));
  }

  int lineOf(Span span) {
    return snapshot.text().position(span.start()).line() + firstLine;
  }
}
