package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.WhatIf;
import dev.irlens.server.report.KernelRows;
import dev.irlens.server.report.KernelText;
import dev.irlens.server.settings.SettingsException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "what-if", description = "Compiles a GPU kernel with each change that may help it.")
final class WhatIfCommand extends KernelCommand {
  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "The kernel. Default: the only function.")
  @Nullable String function;

  @Override
  String field() {
    return "whatIf";
  }

  @Override
  List<ObjectNode> entries(Queries queries, Run run, KernelRows rows) {
    var functions = Extract.whole(queries.snapshot()).functions();
    if (function == null && functions.size() != 1) {
      throw new SettingsException(
          input + " has " + functions.size() + " functions. Name one with --function.");
    }
    var kernel = function == null ? functions.get(0) : Demangled.function(queries, function);
    return List.of(rows.whatIf(queries.ask(new WhatIf(run, kernel)), run));
  }

  @Override
  String text(JsonNode entry, Run run) {
    return KernelText.whatIf(entry, run);
  }
}
