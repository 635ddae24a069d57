package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.analysis.Results;
import java.util.List;
import java.util.Optional;

/** The JSON report, whose fields are only ever added to. */
public final class JsonReport {
  public static final int SCHEMA = 1;

  private JsonReport() {}

  public static ObjectNode of(List<ObjectNode> files) {
    var root = object().put("schema", SCHEMA);
    root.putArray("files").addAll(files);
    return root;
  }

  public static ObjectNode file(FileReport file) {
    var json = object().put("path", file.path());
    var report = file.report();
    var rows = file.rows();
    Optional.ofNullable(report.toolchain())
        .ifPresent(toolchain -> json.put("toolchain", toolchain.version()));
    json.putArray("diagnostics")
        .addAll(file.diagnostics().stream().map(each -> diagnostic(each, file, rows)).toList());
    var runs = json.putArray("runs");
    var resources = json.putArray("resources");
    var frames = json.putArray("frames");
    var spills = json.putArray("spillSlots");
    for (var results : report.runs()) {
      var run = results.run();
      runs.add(run(results));
      results.resources().forEach(each -> resources.add(rows.resources(each, run)));
      results.spills().stream().forEach(each -> spills.add(rows.slot(each, run)));
    }
    for (var frame : report.frames()) {
      var agreeing = report.runsOf(frame);
      var row = rows.frame(frame, agreeing.get(0));
      agreeing.stream().skip(1).forEach(run -> row.withArrayProperty("alsoIn").add(run.id()));
      frames.add(row);
    }
    var lines = json.putArray("runLines");
    for (var line : report.runLines()) {
      var entry =
          lines
              .addObject()
              .put("line", file.place(line.span().start()).line())
              .put("status", line.status().id());
      Optional.of(line.reason())
          .filter(reason -> !reason.isEmpty())
          .ifPresent(reason -> entry.put("reason", reason));
    }
    return json;
  }

  /** The toolchains, of which the first is the default. */
  public static ObjectNode toolchains(List<Toolchain> all) {
    var root = object().put("schema", SCHEMA);
    var list = root.putArray("toolchains");
    all.forEach(
        each ->
            list.addObject()
                .put("version", each.version())
                .put("origin", each.origin().id())
                .put("folder", each.folder().toString())
                .put("assertions", each.hasAssertions())
                .put("default", list.size() == 1));
    return root;
  }

  private static ObjectNode run(Results results) {
    var run = results.run();
    var json =
        object()
            .put("id", run.id())
            .put("toolchain", run.toolchain().version())
            .put("passes", run.pipeline().allPasses());
    if (run.generatesCode()) {
      json.put("target", run.target().name());
    }
    json.put(
        "flags", run.generatesCode() ? String.join(" ", run.target().arguments(List.of())) : "");
    json.put("optFlags", String.join(" ", run.pipeline().allFlags()));
    if (!run.leftOut().isEmpty()) {
      json.put("flagsLeftOut", String.join(" ", run.leftOut()));
    }
    if (results.line() != null) {
      json.put("line", results.line());
    }
    return json;
  }

  private static ObjectNode diagnostic(Diagnostic diagnostic, FileReport file, JsonRows rows) {
    var json =
        placed(
            object()
                .put("code", diagnostic.code().id())
                .put("severity", diagnostic.severity().id())
                .put("message", diagnostic.message()),
            diagnostic.span(),
            file);
    file.functionOf(diagnostic).ifPresent(function -> json.setAll(rows.about(function.plain())));
    if (diagnostic.quiet()) {
      json.put("quiet", true);
    }
    var source = diagnostic.source();
    if (source != null) {
      placed(json.putObject("source"), source);
    }
    for (var link : diagnostic.stack().links()) {
      placed(json.withArray("stack").addObject().put("title", link.title()), link.place());
    }
    Optional.ofNullable(diagnostic.target()).ifPresent(target -> json.put("target", target));
    Optional.ofNullable(diagnostic.run()).ifPresent(run -> json.put("run", run));
    if (!diagnostic.related().isEmpty()) {
      json.putArray("related")
          .addAll(
              diagnostic.related().stream()
                  .map(
                      other -> placed(object().put("message", other.message()), other.span(), file))
                  .toList());
    }
    return json;
  }

  private static void placed(ObjectNode json, SourceLine place) {
    json.put("file", place.file()).put("line", place.line());
    if (place.column() > 0) {
      json.put("column", place.column());
    }
  }

  private static ObjectNode placed(ObjectNode json, Span span, FileReport file) {
    var start = file.place(span.start());
    var end = file.place(span.end());
    return json.put("line", start.line())
        .put("column", start.column())
        .put("endLine", end.line())
        .put("endColumn", end.column());
  }

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
