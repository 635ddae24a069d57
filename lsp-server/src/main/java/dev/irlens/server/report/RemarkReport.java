package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.knowledge.Remark;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;

/** The remarks of one run on one file, in the order of the text. */
public record RemarkReport(
    String path, Snapshot snapshot, Run run, List<Remark> remarks, Demangling names) {
  private record Row(int line, Remark remark) {}

  public ObjectNode json() {
    var file = JsonReport.object().put("path", path).put("toolchain", run.toolchain().version());
    var rows = new JsonRows(new SourceNames(snapshot), names);
    var places = new Site.Finder(snapshot);
    var list = file.putArray("remarks");
    for (var row : rows(places)) {
      var remark = row.remark;
      var json =
          rows.about(remark.function().plain())
              .put("line", row.line)
              .put("pass", remark.pass())
              .put("kind", remark.kind().id())
              .put("message", remark.message())
              .put("run", run.id());
      if (!remark.name().isEmpty()) {
        json.put("name", remark.name());
      }
      var inlined = remark.inlined();
      if (inlined != null) {
        json.set(
            "inlinedFrom",
            rows.about(inlined.function().plain()).put("line", lineOf(inlined, places)));
      }
      for (var mention : remark.mentions()) {
        json.withArrayProperty("related")
            .addObject()
            .put("message", mention.role())
            .put("line", lineOf(mention.site(), places));
      }
      list.add(json);
    }
    return file;
  }

  /** LLVM repeats a remark each time that it tries again, which is printed once. */
  public String text() {
    var places = new Site.Finder(snapshot);
    var lines = new LinkedHashSet<String>();
    for (var row : rows(places)) {
      var remark = row.remark;
      var line =
          new StringBuilder(
              "%s:%d: %s: %s"
                  .formatted(path, row.line, remark.kind().id(), remark.inSourceTerms(names)));
      for (var mention : remark.mentions()) {
        line.append(" (%s: line %d)".formatted(mention.role(), lineOf(mention.site(), places)));
      }
      lines.add(TextReport.printable(line + " [" + remark.pass() + "]") + "\n");
    }
    return lines.isEmpty()
        ? TextReport.printable(path + ": no remarks from " + run.pipeline().title() + ".") + "\n"
        : String.join("", lines);
  }

  private List<Row> rows(Site.Finder places) {
    return remarks.stream()
        .map(remark -> new Row(lineOf(remark.span(snapshot, places)), remark))
        .sorted(Comparator.comparingInt(Row::line))
        .toList();
  }

  private int lineOf(Site site, Site.Finder places) {
    return lineOf(places.span(site).orElseThrow());
  }

  private int lineOf(Span span) {
    return snapshot.text().position(span.start()).line() + 1;
  }
}
