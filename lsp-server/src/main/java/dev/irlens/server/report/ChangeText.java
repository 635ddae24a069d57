package dev.irlens.server.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.compare.FigureChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The comparisons of some files, for a terminal or a pull request.
 *
 * @param files each with its {@code path} and the fields of {@link ChangeRows}
 */
public record ChangeText(String base, List<ObjectNode> files) {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private record Row(String path, JsonNode json) {
    FigureChange change() {
      var figure =
          Arrays.stream(Figure.values())
              .filter(each -> each.key().equals(text("figure")))
              .findFirst()
              .orElseThrow();
      return new FigureChange(
          text("function"), figure, json.path("base").asLong(), json.path("value").asLong());
    }

    String text(String field) {
      return json.path(field).asText();
    }

    String function() {
      return json.has("title") ? text("title") : text("function");
    }
  }

  public String text() {
    var text = new StringBuilder(TextReport.printable(summary())).append('\n');
    if (!rows("changes").isEmpty()) {
      text.append('\n').append(TextReport.table(table(UnaryOperator.identity())));
    }
    var gaps = gaps(UnaryOperator.identity());
    if (!gaps.isEmpty()) {
      text.append("\nNot compared:\n");
      gaps.forEach(gap -> text.append("  ").append(TextReport.printable(gap)).append('\n'));
    }
    notes(UnaryOperator.identity())
        .forEach(note -> text.append(TextReport.printable(note)).append('\n'));
    for (var row : rows("functions")) {
      text.append('\n')
          .append(TextReport.printable(heading(row, UnaryOperator.identity())))
          .append('\n')
          .append(diffs(row));
    }
    return text.toString();
  }

  public String markdown() {
    var text = new StringBuilder(new ChangeText(code(base), files).summary()).append('\n');
    if (!rows("changes").isEmpty()) {
      var table = new ArrayList<>(table(cell -> code(cell).replace("|", "\\|")));
      table.add(
          1,
          table.get(0).stream()
              .map(name -> name.matches("base|now|change") ? "--:" : "---")
              .toList());
      text.append('\n');
      table.forEach(cells -> text.append("| ").append(String.join(" | ", cells)).append(" |\n"));
    }
    var gaps = gaps(ChangeText::code);
    if (!gaps.isEmpty()) {
      text.append("\nNot compared:\n\n");
      gaps.forEach(gap -> text.append("- ").append(gap).append('\n'));
    }
    notes(ChangeText::code).forEach(note -> text.append('\n').append(note).append('\n'));
    for (var row : rows("functions")) {
      var diffs = diffs(row);
      var fence = "``" + fenceFor(diffs);
      text.append('\n').append(heading(row, ChangeText::code)).append('\n');
      text.append(diffs.isEmpty() ? "" : "\n" + fence + "diff\n" + diffs + fence + "\n");
    }
    return text.toString();
  }

  public String summary() {
    var changes = rows("changes");
    long worse = changes.stream().filter(row -> row.json.path("worse").asBoolean()).count();
    var where = files.size() == 1 ? "" : " in " + files.size() + " files";
    if (changes.isEmpty()) {
      var which = rows("uncompared").isEmpty() ? "No figure" : "No figure that could be compared";
      return which + where + " differs from " + base + ".";
    }
    var count =
        changes.size() == 1
            ? "1 figure" + where + " differs"
            : changes.size() + " figures" + where + " differ";
    return count + " from " + base + "; " + worse + " for the worse.";
  }

  private List<List<String>> table(UnaryOperator<String> quote) {
    var table = new ArrayList<List<String>>();
    table.add(List.of("file", "function", "run", "figure", "base", "now", "change", "from"));
    var rows = new ArrayList<>(rows("changes"));
    rows.sort(Comparator.comparing(Row::change, FigureChange.WORST_FIRST));
    for (var row : rows) {
      var change = row.change();
      table.add(
          List.of(
              quote.apply(row.path),
              quote.apply(row.function()),
              quote.apply(row.text("run")),
              change.figure().key(),
              "" + change.base(),
              "" + change.value(),
              "%+d".formatted(change.value() - change.base()),
              row.text("origin").replace('-', ' ')));
    }
    return files.size() == 1
        ? table.stream().map(cells -> cells.subList(1, cells.size())).toList()
        : table;
  }

  private List<String> gaps(UnaryOperator<String> quote) {
    var lines = new ArrayList<String>();
    for (var row : rows("uncompared")) {
      var place =
          Stream.of(row.path, row.function(), row.text("run"))
              .filter(part -> !part.isEmpty())
              .map(quote)
              .collect(joining(", "));
      lines.add(place + ": " + quote.apply(row.text("message").lines().findFirst().orElse("")));
    }
    return lines;
  }

  private List<String> notes(UnaryOperator<String> quote) {
    return rows("notes").stream()
        .map(
            row ->
                "Note: "
                    + quote.apply((files.size() == 1 ? "" : row.path + ": ") + row.json.asText()))
        .toList();
  }

  private static String heading(Row row, UnaryOperator<String> quote) {
    return quote.apply(row.function())
        + " on "
        + quote.apply(row.text("run"))
        + ": "
        + row.text("summary");
  }

  private static String diffs(Row row) {
    return Stream.of("firstPass", "ir", "assembly")
        .map(part -> row.json.path(part).path("diff").asText())
        .collect(joining());
  }

  private List<Row> rows(String list) {
    return files.stream()
        .flatMap(
            file ->
                file.path(list)
                    .valueStream()
                    .map(each -> new Row(file.path("path").asText(), each)))
        .toList();
  }

  /** Users' text, which Markdown is not to read. */
  private static String code(String text) {
    var fence = fenceFor(text);
    var padding = fence.length() > 1 ? " " : "";
    return fence + padding + TextReport.printable(text) + padding + fence;
  }

  private static String fenceFor(String text) {
    return "`"
        .repeat(
            BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0)
                + 1);
  }
}
