package dev.irlens.server.lsp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.trace.Story;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Emit;
import dev.irlens.server.query.InstructionHistory;
import dev.irlens.server.query.LineOrigin;
import dev.irlens.server.query.Passes;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.report.PassRows;
import dev.irlens.server.report.PassText;
import java.util.List;
import java.util.OptionalLong;

/** What the commands on a function's passes answer. */
record PassAnswers(Queries queries, Convert in, RunPicker picker, Argument argument) {
  JsonNode withTexts(Name function) {
    var run = run();
    var result = JsonNodeFactory.instance.objectNode();
    result.set("passes", PassRows.withTexts(new Passes(run, function).asPrinted(queries)));
    return about(result, function, run);
  }

  JsonNode list(Name function) {
    var run = run();
    var trace = queries.ask(new Passes(run, function));
    var times =
        argument.times ? queries.ask(new Passes.Times(run, function)) : List.<OptionalLong>of();
    var list = PassRows.list(trace, times);
    var text = new StringBuilder(PassText.timeline(list));
    for (int step = 1; argument.diff && step <= trace.steps().size(); step++) {
      text.append('\n').append(PassRows.diff(trace, step).path("text").asText());
    }
    list.put("text", text.toString()).put("language", argument.diff ? "diff" : "plaintext");
    return about(list, function, run);
  }

  JsonNode diff(Name function) {
    var run = run();
    return about(
        PassRows.diff(queries.ask(new Passes(run, function)), argument.step), function, run);
  }

  JsonNode remover() {
    var site = site();
    var run = run();
    var sentence = new InstructionHistory(run, site).remover(queries);
    return about(Answers.text(sentence, "plaintext"), site.function(), run);
  }

  JsonNode history() {
    var site = site();
    var run = run();
    return about(told(queries.ask(new InstructionHistory(run, site))), site.function(), run);
  }

  JsonNode origin() {
    var emit = Emit.of(argument.emit == null ? Emit.ASM.id() : argument.emit);
    var run = emit.runs(picker, queries).get(0);
    var found = queries.ask(new LineOrigin(run, emit, argument.line));
    return about(told(found.history()), found.function(), run);
  }

  private static ObjectNode told(Story history) {
    return PassRows.history(history)
        .put("text", PassText.history(history))
        .put("language", "plaintext");
  }

  private Run run() {
    return picker.withCodegen(queries).get(0);
  }

  private Site site() {
    var line = in.snapshot().text().line(in.position(Math.max(0, picker.offset())).getLine());
    return Site.at(in.snapshot(), line.end())
        .orElseThrow(() -> new ToolException("There is no instruction on this line."));
  }

  private ObjectNode about(ObjectNode result, Name function, Run run) {
    in.view().report().names().brief(function).ifPresent(brief -> result.put("title", brief));
    return result
        .put("function", function.toString())
        .put("run", run.id())
        .put("runTitle", run.title())
        .put("version", in.view().version());
  }
}
