package dev.irlens.server.lsp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.checks.Updater;
import dev.irlens.passes.lit.Mismatch;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.features.Action;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.TestRun;
import dev.irlens.server.query.UpdatedChecks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the commands on a test's CHECK lines answer. */
record CheckAnswers(Queries queries, Convert in, Argument argument) {
  static final String UPDATE = Commands.nameOf(Action.Kind.UPDATE_CHECKS);

  static CheckAnswers of(Answers all) {
    return new CheckAnswers(all.queries(), all.in(), all.argument());
  }

  JsonNode update() {
    var known =
        in.view().settled() ? TestRun.knownFrom(in.view().report()) : Optional.<TestRun>empty();
    var update =
        queries.ask(new UpdatedChecks(known.orElseGet(() -> TestRun.of(queries)), function()));
    var file = in.view().request().file();
    var name = file == null ? "test.ll" : String.valueOf(file.getFileName());
    var result =
        Answers.text(update.preview(in.snapshot(), name), "diff")
            .put("version", in.view().version())
            .put("writer", update.writer())
            .put("handWritten", update.replacesHandWritten())
            .put("updated", update.appliedTo(in.snapshot()));
    result.set("edits", new ObjectMapper().valueToTree(in.edits(update.edits())));
    update.notes().forEach(result.putArray("notes")::add);
    return result;
  }

  JsonNode output() {
    int line = argument.position == null ? -1 : argument.position.getLine();
    for (var runLine : in.view().report().runLines()) {
      for (var call : runLine.checked()) {
        var mismatch = Mismatch.at(line, call).orElse(null);
        if (mismatch != null) {
          var result =
              Answers.text(call.input(), Updater.languageOf(in.snapshot(), call))
                  .put("line", mismatch.searchedFrom())
                  .put("runLine", in.position(runLine.span().start()).getLine());
          mismatch.nearest().ifPresent(nearest -> result.put("nearestLine", nearest));
          return result;
        }
      }
    }
    throw new ToolException(
        in.view().settled() ? "No check fails on this line." : "The RUN lines are still running.");
  }

  /** None for the whole file. */
  private @Nullable Name function() {
    if (argument.function != null) {
      return Demangled.function(queries, argument.function);
    } else if (argument.position == null) {
      return null;
    }
    return CheckOffers.functionAt(in.snapshot(), in.offset(argument.position))
        .orElseThrow(
            () -> new ToolException("Put the cursor in a function, or on one of its checks."));
  }
}
