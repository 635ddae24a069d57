package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.ir.Name;
import dev.irlens.server.query.AcrossTargets;
import dev.irlens.server.query.Pressures;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.query.WhatIf;
import dev.irlens.server.report.KernelRows;
import dev.irlens.server.report.KernelText;
import dev.irlens.server.schedule.View;
import dev.irlens.server.settings.SettingsException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the commands on a GPU kernel answer. */
record KernelAnswers(Queries queries, View view, RunPicker picker, Name function) {
  JsonNode pressure() {
    var run = picker.withCodegen(queries).get(0);
    var found = requireNonNull(queries.ask(new Pressures(run, List.of(function))).get(function));
    var text = KernelText.pressure(rowsForPeople().pressure(function, run, found), run);
    return titled(rows().pressure(function, run, found), function)
        .put("runTitle", run.title())
        .put("text", text);
  }

  JsonNode whatIf() {
    var run = picker.toCompile(queries).get(0);
    var table = queries.ask(new WhatIf(run, function));
    return titled(rows().whatIf(table, run), requireNonNull(table.kernel().function()))
        .put("runTitle", run.title())
        .put("text", KernelText.whatIf(rowsForPeople().whatIf(table, run), run));
  }

  JsonNode acrossTargets(@Nullable List<String> targets) {
    if (targets == null || targets.isEmpty() || targets.stream().anyMatch(Objects::isNull)) {
      throw new SettingsException("Name the targets to compare, in targets.");
    }
    var result =
        titled(JsonNodeFactory.instance.objectNode().put("function", function.plain()), function);
    var list = result.putArray("targets");
    for (var each : AcrossTargets.of(queries, function, targets.stream().distinct().toList())) {
      var row = list.addObject().put("target", each.target());
      var run = each.run();
      var figures = each.figures();
      if (run == null || figures == null) {
        row.put("failure", each.failure());
      } else {
        row.put("runTitle", run.title()).set("resources", rows().rows().resources(figures, run));
      }
    }
    return result;
  }

  private KernelRows rows() {
    return new KernelRows(view.snapshot(), view.report().names(), 0);
  }

  /** They count lines from 1. */
  private KernelRows rowsForPeople() {
    return new KernelRows(view.snapshot(), view.report().names(), 1);
  }

  private ObjectNode titled(ObjectNode result, Name name) {
    view.report().names().brief(name).ifPresent(brief -> result.put("title", brief));
    return result.put("version", view.version());
  }
}
