package dev.irlens.server.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Pressure and trials for a terminal, from their JSON. */
public final class KernelText {
  private static final int MOST_BARS = 16;
  private static final int BAR_WIDTH = 48;
  private static final int MOST_VALUES = 3;

  private KernelText() {}

  public static String pressure(JsonNode json, Run run) {
    var out = new StringBuilder(heading(json, run));
    if (!json.has("peak")) {
      return out + TextReport.printable(json.path("note").asText()).indent(2);
    }
    var body = new ArrayList<String>();
    var line = json.has("peakLine") ? " on line " + json.path("peakLine") : "";
    body.add(
        "The peak is %s %s%s (%s)."
            .formatted(
                json.path("peak"), json.path("unit").asText(), line, json.path("method").asText()));
    if (json.has("inMemory")) {
      body.add(json.path("inMemory") + " more are in local memory by then, and in no group below.");
    }
    if (json.has("limit")) {
      long excess = json.path("excess").asLong();
      var amount = (json.has("inMemory") ? "about " : "at least ") + excess;
      body.add(
          json.path("limitText").asText()
              + (excess > 0 ? " To end the spills, " + amount + " have to go." : ""));
    }
    if (!json.path("steps").isEmpty()) {
      body.add(
          json.path("steps")
              .valueStream()
              .map(step -> step.path("occupancy") + " up to " + step.path("registers"))
              .collect(
                  joining(
                      ", ", "Occupancy in " + json.path("occupancyUnit").asText() + "s: ", ".")));
    }
    if (json.has("note")) {
      body.add(json.path("note").asText());
    }
    body.forEach(sentence -> out.append(TextReport.printable(sentence).indent(2)));
    if (!json.path("lines").isEmpty()) {
      out.append('\n').append(groups(json).indent(2)).append('\n').append(bars(json).indent(2));
    }
    return out.toString();
  }

  public static String whatIf(JsonNode json, Run run) {
    var all =
        Stream.concat(
                Stream.of(json.path("now")),
                json.path("trials").valueStream().map(trial -> trial.path("resources")))
            .toList();
    var figures =
        Arrays.stream(Figure.values())
            .filter(figure -> all.stream().anyMatch(row -> row.path(figure.key()).asLong() != 0))
            .toList();
    var rows = new ArrayList<List<String>>();
    rows.add(row(figures.stream().map(Figure::key), "change"));
    rows.add(row(cells(json.path("now"), figures), "  As it is"));

    for (var trial : json.path("trials")) {
      boolean best = trial.path("best").asBoolean();
      var outcome =
          trial.has("resources") ? trial.path("obligation").asText() : "LLVM fails with it.";
      rows.add(
          row(
              cells(trial.path("resources"), figures),
              (best ? "* " : "  ") + trial.path("change").asText() + ". " + outcome));
    }
    return heading(json, run)
        + TextReport.table(rows).indent(2)
        + json.path("verdict").asText().indent(2);
  }

  private static List<String> row(Stream<String> cells, String last) {
    return Stream.concat(cells, Stream.of(last)).toList();
  }

  private static Stream<String> cells(JsonNode resources, List<Figure> figures) {
    return figures.stream()
        .map(
            figure -> resources.isMissingNode() ? "-" : "" + resources.path(figure.key()).asLong());
  }

  private static String heading(JsonNode json, Run run) {
    var name = json.path(json.has("demangled") ? "demangled" : "function").asText();
    return TextReport.printable(name + " on " + run.title()) + "\n";
  }

  private static String groups(JsonNode json) {
    var rows = new ArrayList<>(List.of(List.of("live", "at the peak")));
    for (var group : json.path("liveAtPeak")) {
      var values = group.path("values");
      var some =
          values.valueStream().limit(MOST_VALUES).map(JsonNode::asText).collect(joining(", "));
      var examples =
          values.isEmpty() || some.equals(group.path("description").asText())
              ? ""
              : ": " + some + (values.size() > MOST_VALUES ? ", ..." : "");
      rows.add(
          List.of(group.path("registers").asText(), group.path("description").asText() + examples));
    }
    return TextReport.table(rows);
  }

  /** The most in each stretch of lines, with the limit marked. */
  private static String bars(JsonNode json) {
    var lines = json.path("lines").valueStream().toList();
    long limit = json.path("limit").asLong();
    long most =
        Math.max(
            1,
            Math.max(
                limit,
                lines.stream().mapToLong(each -> each.path("registers").asLong()).max().orElse(0)));
    var rows =
        new ArrayList<>(List.of(List.of("lines", "most", limit > 0 ? "| is the limit" : "")));
    for (var stretch : Lists.partition(lines, (lines.size() + MOST_BARS - 1) / MOST_BARS)) {
      long registers =
          stretch.stream().mapToLong(each -> each.path("registers").asLong()).max().orElseThrow();
      int length = (int) ((registers * BAR_WIDTH + most - 1) / most);
      var bar = new StringBuilder(Strings.padEnd("#".repeat(length), BAR_WIDTH, ' '));
      if (limit > 0) {
        bar.insert((int) ((limit * BAR_WIDTH + most - 1) / most), '|');
      }
      var range =
          stretch.get(0).path("line")
              + (stretch.size() == 1 ? "" : "-" + stretch.get(stretch.size() - 1).path("line"));
      rows.add(List.of(range, "" + registers, bar.toString()));
    }
    return TextReport.table(rows);
  }
}
