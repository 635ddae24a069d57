package dev.irlens.server.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.irlens.passes.trace.Event;
import dev.irlens.passes.trace.Story;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The passes of a function, and the history of an instruction, for a terminal. */
public final class PassText {
  private static final int LONGEST_BAR = 20;

  private PassText() {}

  public static String list(JsonNode list) {
    var rows = new ArrayList<>(List.of(List.of("n", "lines", "tool", "pass")));
    for (var pass : list.path("passes")) {
      rows.add(
          Stream.of("step", "lines", "tool", "pass")
              .map(field -> pass.path(field).asText())
              .toList());
    }
    return TextReport.table(rows);
  }

  /** The name comes last, so that a long one pushes no count out of sight. */
  public static String timeline(JsonNode list) {
    var passes = list.path("passes");
    int most =
        passes.valueStream().mapToInt(pass -> pass.path("instructions").asInt()).max().orElse(0);
    int previous = list.path("start").path("instructions").asInt();
    most = Math.max(1, Math.max(most, previous));
    var rows =
        new ArrayList<>(
            List.of(List.of("n", "instructions", "change", "", "allocas", "ms", "tool", "pass")));
    rows.add(
        List.of(
            "",
            "" + previous,
            "",
            bar(previous, most),
            list.path("start").path("allocas").asText(),
            "",
            "",
            "(input)"));
    for (var pass : passes) {
      int count = pass.path("instructions").asInt();
      var time = pass.path("microseconds");
      rows.add(
          List.of(
              pass.path("step").asText(),
              "" + count,
              count == previous ? "" : "%+d".formatted(count - previous),
              bar(count, most),
              pass.path("allocas").asText(),
              time.isMissingNode()
                  ? "-"
                  : String.format(Locale.ROOT, "%.2f", time.asLong() / 1000.0),
              pass.path("tool").asText(),
              pass.path("pass").asText()));
      previous = count;
    }
    return TextReport.table(rows);
  }

  /** Each event has the number that {@code --diff} takes. */
  public static String history(Story history) {
    var text = new StringBuilder();
    for (var event : history.events()) {
      var number = event.step() == null ? "" : "" + (event.step() + 1);
      text.append("%3s  %s\n".formatted(number, TextReport.printable(event.sentence())));
    }
    boolean isTold = history.events().stream().anyMatch(event -> event.kind() == Event.Kind.MADE);
    return isTold ? text.toString() : text + TextReport.printable(history.verdict()) + "\n";
  }

  private static String bar(int count, int most) {
    return "#".repeat((count * LONGEST_BAR + most - 1) / most);
  }
}
