package dev.irlens.server.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Queries;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.report.KernelRows;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that gives a list about some functions of a file, in each of its runs. */
abstract class KernelCommand extends FileCommand {
  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Printed.Format format = Printed.Format.TEXT;

  private record Entry(ObjectNode json, Run run) {}

  /** The field of the JSON that holds the list. */
  abstract String field();

  List<Run> runs(Queries queries) {
    return picker().withCodegen(queries);
  }

  abstract List<ObjectNode> entries(Queries queries, Run run, KernelRows rows);

  abstract String text(JsonNode entry, Run run);

  @Override
  public Integer call() {
    List<Entry> entries;
    try (var progress = new Progress()) {
      progress.set("compiling " + input);
      entries = ask(Inputs.read(input, options), this::all);
    }
    if (format == Printed.Format.TEXT) {
      Main.OUT.print(
          entries.stream().map(each -> text(each.json, each.run)).collect(joining("\n")));
      return 0;
    }
    var file =
        JsonNodeFactory.instance
            .objectNode()
            .put("path", input.equals(Inputs.STANDARD_INPUT) ? "<stdin>" : input);
    file.putArray(field()).addAll(entries.stream().map(Entry::json).toList());
    Main.OUT.println(JsonReport.of(List.of(file)).toPrettyString());
    return 0;
  }

  private List<Entry> all(Queries queries) {
    var entries = new ArrayList<Entry>();
    for (var each : runs(queries)) {
      var rows =
          new KernelRows(queries.snapshot(), queries.ask(new Demangled(each.toolchain())), 1);
      entries(queries, each, rows).forEach(json -> entries.add(new Entry(json, each)));
    }
    return entries;
  }
}
