package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.trace.FunctionText;
import dev.irlens.passes.trace.Story;
import dev.irlens.passes.trace.Trace;
import dev.irlens.server.settings.SettingsException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The JSON of a function's passes and of an instruction's history. Steps count from 1. */
public final class PassRows {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private PassRows() {}

  /**
   * The passes with their counts.
   *
   * @param times empty where they were not asked for
   */
  public static ObjectNode list(Trace trace, List<OptionalLong> times) {
    var result = JSON.objectNode();
    put(trace.start().counts(), result.putObject("start"));
    var counts = trace.steps().parallelStream().map(step -> step.after().counts()).toList();
    var rows = result.putArray("passes");
    for (int i = 0; i < trace.steps().size(); i++) {
      var step = trace.steps().get(i);
      var row =
          rows.addObject()
              .put("step", i + 1)
              .put("pass", step.pass())
              .put("tool", step.tool())
              .put("machine", step.after().isMachineIr());
      put(counts.get(i), row);
      if (!step.after().exists()) {
        row.put("deletes", true);
      } else if (step.onlyRenumbers()) {
        row.put("onlyRenumbers", true);
      }
      if (step.flag() != null) {
        row.put("argument", step.flag().argument()).put("instance", step.flag().instance());
      }
      if (!times.isEmpty()) {
        times.get(i).ifPresent(time -> row.put("microseconds", time));
      }
    }
    return trace.ending() == null ? result : result.put("ending", trace.ending());
  }

  /** The passes with the function's text before and after each. */
  public static ArrayNode withTexts(Trace trace) {
    var rows = JSON.arrayNode();
    for (var step : trace.steps()) {
      rows.addObject()
          .put("pass", step.pass())
          .put("tool", step.tool())
          .put("machine", step.after().isMachineIr())
          .put("before", step.before().definition())
          .put("after", step.after().definition());
    }
    return rows;
  }

  /** The two sides of one step. */
  public static ObjectNode diff(Trace trace, int number) {
    var step = step(trace, number);
    var sides = step.sides();
    return JSON.objectNode()
        .put("step", number)
        .put("pass", step.pass())
        .put("machine", step.after().isMachineIr())
        .put("before", sides.leftText())
        .put("after", step.after().exists() ? sides.rightText() : step.after().definition())
        .put("text", sides.unifiedDiff("before " + step.pass(), "after " + step.pass()))
        .put("language", "diff");
  }

  public static Trace.Step step(Trace trace, int number) {
    if (number < 1 || number > trace.steps().size()) {
      throw new SettingsException(
          "The list has " + trace.steps().size() + " passes, and no number " + number + ".");
    }
    return trace.steps().get(number - 1);
  }

  public static ObjectNode history(Story history) {
    var result =
        JSON.objectNode().put("survives", history.survives()).put("verdict", history.verdict());
    var rows = result.putArray("events");
    for (var event : history.events()) {
      var row =
          rows.addObject()
              .put("kind", event.kind().id())
              .put("pass", event.pass())
              .put("description", event.description());
      Optional.ofNullable(event.step()).ifPresent(step -> row.put("step", step + 1));
      Optional.ofNullable(event.lineBefore()).ifPresent(line -> row.put("lineBefore", line));
      Optional.ofNullable(event.lineAfter()).ifPresent(line -> row.put("lineAfter", line));
    }
    return result;
  }

  private static void put(FunctionText.Counts counts, ObjectNode row) {
    row.put("instructions", counts.instructions())
        .put("allocas", counts.allocas())
        .put("lines", counts.lines());
  }
}
