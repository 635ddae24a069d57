package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.features.MirFlow;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.MirAccepted;
import dev.irlens.server.query.MirPressures;
import dev.irlens.server.query.MirRuns;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.report.KernelRows;
import dev.irlens.server.report.MirPressureRow;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the commands on a machine function answer. */
record MirAnswers(Queries queries, Convert in, RunPicker picker, Argument argument) {
  /** Those that differ from the commands on IR. */
  static final Map<String, Function<MirAnswers, JsonNode>> BY_NAME =
      Map.of("irlens.graph", MirAnswers::graph, "irlens.pressure", MirAnswers::pressure);

  private JsonNode graph() {
    var function = function();
    var run = in.view().report().runs().stream().map(Results::run).findFirst();
    var verdict = run.map(each -> queries.ask(new MirAccepted(each))).orElse(null);
    return new ObjectMapper()
        .valueToTree(MirFlow.of(function, verdict).graph(in.snapshot(), function));
  }

  private JsonNode pressure() {
    var name = function().name();
    var runs = MirRuns.picked(queries, picker);
    var run = runs.stream().filter(MirPressures::counts).findFirst().orElse(runs.get(0));
    var found = requireNonNull(queries.ask(new MirPressures(run, List.of(name))).get(name));
    if (found.peak() == null) {
      throw new ToolException("There is no count for " + name + ": " + found.whyNot() + ".");
    }
    return MirPressureRow.of(new KernelRows(in.snapshot(), Demangling.NONE, 0), name, run, found)
        .put("version", in.view().version())
        .put("runTitle", run.target().label());
  }

  private MirFunction function() {
    var file = requireNonNull(in.snapshot().mir());
    var chosen =
        argument.function != null
            ? file.function(Demangled.function(queries, argument.function).plain())
            : file.functionAt(picker.offset());
    return chosen.orElseThrow(() -> new ToolException("Put the cursor in a machine function."));
  }
}
