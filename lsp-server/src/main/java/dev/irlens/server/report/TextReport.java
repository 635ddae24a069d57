package dev.irlens.server.report;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Extract;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Help.Ansi;

/** Reports as a compiler prints them. */
public record TextReport(Ansi ansi, Locate locate) {
  /** The part of a long line that is shown on either side of the caret. */
  private static final int CONTEXT = 100;

  public String diagnostics(FileReport file) {
    var out = new StringBuilder();
    for (var each : file.diagnostics()) {
      var source = locate == Locate.SOURCE ? each.source() : null;
      var lines = printable(each.message()).lines().toList();
      out.append(source == null ? heading(file, each.span()) : heading(source));
      out.append(paint(each.severity())).append(": ").append(lines.isEmpty() ? "" : lines.get(0));
      out.append(" [").append(each.code().id()).append("]\n");
      lines.stream().skip(1).forEach(line -> out.append("  ").append(line).append('\n'));
      if (source != null) {
        out.append(heading(file, each.span())).append("note: In the IR.\n");
      }
      out.append(excerpt(file.snapshot(), each.span()));
      for (var other :
          each.severity() == Severity.HINT ? List.<Diagnostic.Related>of() : each.related()) {
        out.append(heading(file, other.span()))
            .append("note: ")
            .append(printable(other.message()))
            .append('\n');
      }
      for (var link : each.stack().links()) {
        out.append(heading(link.place())).append("note: " + printable(link.title()) + "\n");
      }
    }
    return out.toString();
  }

  /** So that a test that did not run is not taken for one that passed. */
  public static String skippedRunLines(FileReport file) {
    return file.report().runLines().stream()
        .filter(line -> line.status() == RunResult.Status.SKIPPED)
        .map(
            line ->
                heading(file, line.span())
                    + "note: This RUN line is skipped: "
                    + printable(line.reason())
                    + ".\n")
        .collect(joining());
  }

  public static String frames(FileReport file) {
    var out = new StringBuilder();
    var names = new SourceNames(file.snapshot());
    for (var frame : file.report().frames()) {
      var function =
          file.report().names().brief(frame.function()).orElse(frame.function().toString());
      out.append(heading(file, Extract.whole(file.snapshot()).spanOf(frame.function())))
          .append(
              printable(function)
                  + ": "
                  + frame.size()
                  + " bytes, aligned to "
                  + frame.align()
                  + " ("
                  + printable(file.report().runOf(frame).title())
                  + ")\n");
      var rows = new ArrayList<>(List.of(List.of("offset", "size", "kind", "type", "holds")));
      frame
          .fields()
          .forEach(
              field ->
                  rows.add(
                      List.of(
                          "" + field.offset(),
                          "" + field.size(),
                          field.kind().id(),
                          field.type(),
                          holds(frame, field, names))));
      out.append(
          frame.fields().isEmpty()
              ? "  LLVM printed no layout that irlens can read.\n"
              : table(rows).indent(2));
    }
    return out.toString();
  }

  private static String holds(Frame frame, Frame.Field field, SourceNames names) {
    var parts = new ArrayList<String>();
    for (var value : field.values()) {
      var own =
          names.describe(value.site()).map(text -> (value.exact() ? "" : "derived from ") + text);
      parts.add(
          own.orElse(value.describe(frame.function()))
              + (field.isShared() ? " (" + value.bytes() + ")" : ""));
    }
    return parts.isEmpty() ? frame.describe(field) : String.join(", ", parts);
  }

  /** One table for each run, as their columns differ. */
  public static String resources(FileReport file) {
    var out = new StringBuilder();
    for (var results : file.report().runs()) {
      if (!results.resources().isEmpty()) {
        var caveat = results.run().caveat().map(text -> ", " + text).orElse("");
        out.append(printable(file.path() + " on " + results.run().title() + caveat)).append('\n');
        out.append(table(rows(results.resources(), file.report().names())).indent(2));
        results.resources().forEach(each -> out.append(limits(each, file.report().names())));
      }
    }
    return out.toString();
  }

  /** What holds a kernel back, and what its shared memory holds. */
  private static String limits(Resources resources, Demangling names) {
    var sentences = String.join(" ", resources.sentences());
    var name = names.brief(resources.symbol()).orElse(resources.symbol());
    return sentences.isEmpty() ? "" : printable(name + ": " + sentences).indent(2);
  }

  private static List<List<String>> rows(List<Resources> all, Demangling names) {
    var figures = new TreeSet<Figure>();
    all.forEach(each -> figures.addAll(each.figures().keySet()));
    var rows = new ArrayList<List<String>>();
    rows.add(Stream.concat(figures.stream().map(Figure::key), Stream.of("function")).toList());
    for (var each : all) {
      var values =
          figures.stream().map(figure -> Objects.toString(each.figures().get(figure), "-"));
      rows.add(
          Stream.concat(values, Stream.of(names.brief(each.symbol()).orElse(each.symbol())))
              .toList());
    }
    return rows;
  }

  /** Columns as wide as their content, with numbers to the right. */
  public static String table(List<List<String>> rows) {
    var widths =
        IntStream.range(0, rows.get(0).size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    var numeric =
        IntStream.range(0, widths.length)
            .mapToObj(
                column ->
                    rows.stream()
                        .skip(1)
                        .allMatch(row -> row.get(column).matches("[-+]?\\d*(\\.\\d+)?")))
            .toList();
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                        .mapToObj(
                            column ->
                                ("%"
                                        + (numeric.get(column) ? "" : "-")
                                        + Math.max(1, widths[column])
                                        + "s")
                                    .formatted(printable(row.get(column))))
                        .collect(joining("  "))
                        .stripTrailing()
                    + "\n")
        .collect(joining());
  }

  private static String heading(FileReport file, Span span) {
    var place = file.place(span.start());
    return printable(file.path()) + ":" + place.line() + ":" + place.column() + ": ";
  }

  private static String heading(SourceLine source) {
    return printable(source.file()).replace('\n', '?')
        + ":"
        + source.line()
        + (source.column() > 0 ? ":" + source.column() : "")
        + ": ";
  }

  private String paint(Severity severity) {
    var colour =
        severity == Severity.ERROR ? "red" : severity == Severity.WARNING ? "magenta" : "cyan";
    return ansi.string("@|bold," + colour + " " + severity.id() + "|@");
  }

  private static String excerpt(Snapshot snapshot, Span span) {
    var text = snapshot.text();
    var line = text.line(text.position(span.start()).line());
    int start = Math.min(span.start(), line.end());
    var shown =
        new Span(Math.max(line.start(), start - CONTEXT), Math.min(line.end(), start + CONTEXT));
    var marked =
        snapshot.written(new Span(start, Math.max(start, Math.min(span.end(), shown.end()))));
    return printable(snapshot.written(shown))
        + "\n"
        + snapshot.written(new Span(shown.start(), start)).replaceAll("[^\\t]", " ")
        + "^"
        + "~".repeat(Math.max(0, marked.codePointCount(0, marked.length()) - 1))
        + "\n";
  }

  /** A file must not get to send escape sequences to the terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\t\\n]]", "?");
  }
}
