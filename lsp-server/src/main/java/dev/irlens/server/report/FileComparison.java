package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Comparison;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.FunctionComparison;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.query.Side;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares a text with a base, and gives the fields of its entry in a report. */
public record FileComparison(
    Queries queries, RunPicker picker, FunctionComparison.Registers registers) {
  /** The entry of a text that has nothing to be compared with. */
  public static ObjectNode withoutBase(String why) {
    return nothing(why, "base", false);
  }

  /**
   * A side that does not compile is told of in the entry.
   *
   * @param function one to keep to, and to give the diffs of
   */
  public ObjectNode with(Supplier<List<Side>> base, @Nullable Name function) {
    List<Side> sides = List.of();
    String baseFailure = null;
    try {
      sides = base.get();
    } catch (ToolException e) {
      baseFailure = e.getMessage();
    }
    List<Run> runs;
    try {
      runs = picker.toCompile(queries);
    } catch (ToolException e) {
      return nothing(e.getMessage(), baseFailure == null ? "value" : "both", true);
    }
    if (baseFailure != null) {
      return nothing("In the base: " + baseFailure, "base", true);
    }
    var comparison = Comparison.of(queries, picker, sides);
    var rows = new ChangeRows(queries.ask(new Demangled(runs.get(0).toolchain())));
    var backend = runs.get(0).target().backend();
    var entry =
        rows.of(
            comparison,
            symbol ->
                function == null
                    || function.plain().equals(symbol)
                    || function.plain().equals(backend.nameOf(symbol)));
    if (function != null) {
      var functions = entry.putArray("functions");
      comparison
          .pairs()
          .forEach(
              pair ->
                  functions.add(
                      rows.of(FunctionComparison.of(queries, pair, function, registers))));
    }
    return entry;
  }

  private static ObjectNode nothing(String message, String side, boolean isError) {
    var entry = JsonNodeFactory.instance.objectNode();
    entry.putArray("changes");
    entry
        .putArray("uncompared")
        .addObject()
        .put("side", side)
        .put("error", isError)
        .put("message", message);
    return entry;
  }
}
