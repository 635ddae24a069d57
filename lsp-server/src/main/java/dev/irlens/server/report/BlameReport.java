package dev.irlens.server.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.blame.Bisection;
import dev.irlens.server.query.Blaming;
import java.util.ArrayList;
import java.util.List;

/** The passes behind a figure or a failure, as JSON and as text. Steps count from 1. */
public final class BlameReport {
  private BlameReport() {}

  public static ObjectNode json(Blaming found) {
    var blame = found.blame();
    var result =
        JsonNodeFactory.instance
            .objectNode()
            .put("function", blame.symbol())
            .put("run", found.run().id())
            .put("figure", blame.figure().key())
            .put("value", blame.value())
            .put("tried", blame.tried())
            .put("summary", summary(found));
    var rows = result.putArray("blame");
    for (int i = 0; i < blame.culprits().size(); i++) {
      var culprit = blame.culprits().get(i);
      var row =
          rows.addObject()
              .put("pass", culprit.name())
              .put("tool", culprit.tool())
              .put("value", blame.value())
              .put("without", culprit.without())
              .put("how", culprit.instructions());
      var steps = row.putArray("steps");
      for (int index : found.steps().get(i)) {
        steps
            .addObject()
            .put("step", index + 1)
            .put("pass", found.trace().steps().get(index).pass());
      }
    }
    blame.notes().forEach(result.putArray("notes")::add);
    return result;
  }

  public static String text(Blaming found) {
    var blame = found.blame();
    var text = new StringBuilder(TextReport.printable(summary(found))).append('\n');
    var rows =
        new ArrayList<>(List.of(List.of("without", "it is", "steps", "how to leave it out")));
    for (int i = 0; i < blame.culprits().size(); i++) {
      var culprit = blame.culprits().get(i);
      var steps =
          found.steps().get(i).stream()
              .sorted()
              .map(index -> "" + (index + 1))
              .collect(joining(","));
      rows.add(
          List.of(
              culprit.name(),
              "" + culprit.without(),
              steps.isEmpty() ? "-" : steps,
              culprit.instructions()));
    }
    text.append(rows.size() > 1 ? "\n" + TextReport.table(rows) : "");
    blame.notes().forEach(note -> text.append(TextReport.printable(note)).append('\n'));
    return text.toString();
  }

  /** What each of the passes did to the function in its largest step. */
  public static String diffs(Blaming found) {
    return found.steps().stream()
        .filter(steps -> !steps.isEmpty())
        .map(steps -> steps.get(0))
        .distinct()
        .map(index -> "\n" + PassRows.diff(found.trace(), index + 1).path("text").asText())
        .collect(joining());
  }

  public static ObjectNode json(Bisection bisection) {
    var result = JsonNodeFactory.instance.objectNode().put("failure", bisection.failure());
    var rows = result.putArray("bisect");
    for (var each : bisection.executions()) {
      rows.addObject()
          .put("pass", each.pass())
          .put("tool", each.tool())
          .put("execution", each.number())
          .put("on", each.unit());
    }
    return result;
  }

  private static String summary(Blaming found) {
    var blame = found.blame();
    var state =
        "%s has %d %s on %s."
            .formatted(
                Name.plain(Name.Space.GLOBAL, blame.symbol()),
                blame.value(),
                blame.figure().unit(),
                found.run().title());
    if (!blame.culprits().isEmpty()) {
      return state;
    } else if (!blame.notes().isEmpty()) {
      return state + " It is no better without any of the passes that could be tried.";
    } else if (blame.tried() == 0) {
      return state + (blame.value() == 0 ? " No pass is to blame: that cannot be better." : "");
    }
    return state
        + " No pass is to blame: that is no better without any one of the "
        + blame.tried()
        + " that were tried, nor without those that do alike work.";
  }
}
