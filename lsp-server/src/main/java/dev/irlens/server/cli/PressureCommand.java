package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Pressures;
import dev.irlens.server.query.Queries;
import dev.irlens.server.report.KernelRows;
import dev.irlens.server.report.KernelText;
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
  List<ObjectNode> entries(Queries queries, Run run, KernelRows rows) {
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
