package dev.irlens.server.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.trace.Trace;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Emit;
import dev.irlens.server.query.InstructionHistory;
import dev.irlens.server.query.LineOrigin;
import dev.irlens.server.query.Passes;
import dev.irlens.server.query.Queries;
import dev.irlens.server.report.PassRows;
import dev.irlens.server.report.PassText;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.settings.SettingsException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "passes", description = "Lists the IR and machine passes that change a function.")
final class PassesCommand extends FileCommand {
  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "The function. Default: the only one.")
  @Nullable String function;

  @Option(names = "--timeline", description = "Give each pass's instructions, allocas and time.")
  boolean timeline;

  @Option(
      names = "--before",
      paramLabel = "N",
      description = "Print the function before the N-th pass of the list.")
  @Nullable Integer before;

  @Option(
      names = "--after",
      paramLabel = "N",
      description = "Print the function after the N-th pass of the list.")
  @Nullable Integer after;

  @Option(
      names = "--diff",
      paramLabel = "N",
      description = "Print what the N-th pass of the list changed.")
  @Nullable Integer diff;

  @Option(
      names = "--removed",
      paramLabel = "LINE",
      description = "Tell which pass removes the instruction on this line.")
  @Nullable Integer removed;

  @Option(
      names = "--history",
      paramLabel = "LINE",
      description = "Tell all that the passes do to the instruction on this line.")
  @Nullable Integer history;

  @Option(
      names = "--origin",
      paramLabel = "ir:LINE|asm:LINE",
      description = "Tell which pass made a line of what compile prints.")
  @Nullable String origin;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Printed.Format format = Printed.Format.TEXT;

  @Override
  public Integer call() {
    if (origin != null && !origin.matches("(ir|asm):\\d{1,9}")) {
      throw new SettingsException("--origin takes ir:LINE or asm:LINE; not " + origin + ".");
    }
    var snapshot = Inputs.read(input, options);
    Printed result;
    try (var progress = new Progress()) {
      progress.set("running the passes");
      result = ask(snapshot, this::answer);
    }
    result.print(format, input);
    return 0;
  }

  private Printed answer(Queries queries) {
    var line = removed != null ? removed : history;
    var site = line == null ? null : siteOn(line, queries.snapshot());
    var chosen = first(picker().withCodegen(queries), queries);
    if (site != null) {
      var query = new InstructionHistory(chosen, site);
      var found = queries.ask(query);
      var text = removed != null ? query.remover(queries) + "\n" : PassText.history(found);
      return new Printed(text, about(PassRows.history(found), site.function(), chosen));
    } else if (origin != null) {
      var parts = origin.split(":", 2);
      var found =
          queries.ask(new LineOrigin(chosen, Emit.of(parts[0]), Integer.parseInt(parts[1]) - 1));
      return new Printed(
          TextReport.printable("In " + found.function() + ":")
              + "\n"
              + PassText.history(found.history()),
          about(PassRows.history(found.history()), found.function(), chosen));
    }
    var name = function(queries, function);
    var passes = new Passes(chosen, name);
    var trace = after == null ? queries.ask(passes) : passes.asPrinted(queries);
    if (trace.ending() != null) {
      Main.ERR.println(TextReport.printable("irlens: the list ends early. " + trace.ending()));
    }
    if (before != null || after != null || diff != null) {
      var texts = texts(trace);
      return new Printed(texts.text(), about(texts.json(), name, chosen));
    }
    var list =
        PassRows.list(trace, timeline ? queries.ask(new Passes.Times(chosen, name)) : List.of());
    return new Printed(
        timeline ? PassText.timeline(list) : PassText.list(list), about(list, name, chosen));
  }

  private Printed texts(Trace trace) {
    var json = JsonNodeFactory.instance.objectNode();
    if (before != null) {
      json.put("before", PassRows.step(trace, before).before().definition());
    }
    if (after != null) {
      json.put("after", PassRows.step(trace, after).after().definition());
    }
    if (diff != null) {
      json.set("diff", PassRows.diff(trace, diff).path("text"));
    }
    return new Printed(json.valueStream().map(JsonNode::asText).collect(joining()), json);
  }

  private static Site siteOn(int line, Snapshot snapshot) {
    return Site.at(snapshot, snapshot.text().line(Math.max(0, line - 1)).end())
        .orElseThrow(() -> new SettingsException("There is no instruction on line " + line + "."));
  }

  private static ObjectNode about(ObjectNode json, Name function, Run run) {
    return json.put("function", function.plain()).put("run", run.id());
  }
}
