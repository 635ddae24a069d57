package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.MirPressures;
import dev.irlens.server.query.MirRuns;
import dev.irlens.server.query.Pressures;
import dev.irlens.server.query.Queries;
import dev.irlens.server.report.KernelRows;
import dev.irlens.server.report.KernelText;
import dev.irlens.server.report.MirPressureRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "pressure",
    description = "Shows where register pressure peaks, and what is live there.")
final class PressureCommand extends KernelCommand {
  @Option(names = "--function", paramLabel = "NAME", description = "The function. Default: all.")
  @Nullable String function;

  @Override
  String field() {
    return "pressure";
  }

  @Override
  List<Run> runs(Queries queries) {
    return queries.snapshot().mir() == null
        ? super.runs(queries)
        : MirRuns.picked(queries, picker());
  }

  @Override
  List<ObjectNode> entries(Queries queries, Run run, KernelRows rows) {
    var mir = queries.snapshot().mir();
    return mir == null ? ofIr(queries, run, rows) : ofMachineIr(mir, queries, run, rows);
  }

  private List<ObjectNode> ofMachineIr(MirFile file, Queries queries, Run run, KernelRows rows) {
    var names =
        function == null
            ? file.functions().stream().map(MirFunction::name).distinct().toList()
            : List.of(Demangled.function(queries, function).plain());
    return queries.ask(new MirPressures(run, names)).entrySet().stream()
        .map(each -> MirPressureRow.of(rows, each.getKey(), run, each.getValue()))
        .toList();
  }

  private List<ObjectNode> ofIr(Queries queries, Run run, KernelRows rows) {
    var functions =
        function == null
            ? Extract.whole(queries.snapshot()).functions()
            : List.of(Demangled.function(queries, function));
    var entries = new ArrayList<ObjectNode>();
    queries
        .ask(new Pressures(run, functions))
        .forEach((name, found) -> entries.add(rows.pressure(name, run, found)));
    return entries;
  }

  @Override
  String text(JsonNode entry, Run run) {
    return KernelText.pressure(entry, run);
  }
}
