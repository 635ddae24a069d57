package dev.irlens.server.query;

import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.settings.SettingsException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One function on several targets. One that fails takes no other with it. */
public final class AcrossTargets {
  /**
   * The function on one target.
   *
   * @param failure why there are no figures
   */
  public record Row(
      String target, @Nullable Run run, @Nullable Resources figures, String failure) {}

  private AcrossTargets() {}

  public static List<Row> of(Queries queries, Name function, List<String> targets) {
    return queries.each(targets, (other, target) -> row(other, function, target));
  }

  private static Row row(Queries queries, Name function, String target) {
    try {
      var run = new RunPicker(null, target, -1).toCompile(queries).get(0);
      var generated = queries.ask(new Generated.Of(run, Scope.WHOLE));
      for (var each : generated.measurement().resources()) {
        if (function.equals(each.function()) && each.isOfTheText(run.target().backend())) {
          return new Row(target, run, each, "");
        }
      }
      var own = queries.snapshot().function(function).orElseThrow().span();
      var errors =
          Stream.concat(
                  queries
                      .ask(new Transformed.Of(run, Scope.WHOLE))
                      .transform()
                      .diagnostics()
                      .stream(),
                  generated.diagnostics().stream())
              .filter(Diagnostic::isError)
              .sorted(Comparator.comparing(each -> !own.contains(each.span())));
      return new Row(
          target,
          run,
          null,
          errors
              .map(Diagnostic::message)
              .findFirst()
              .orElse("LLVM made no machine code of its own for it."));
    } catch (ToolException | SettingsException e) {
      return new Row(target, null, null, String.valueOf(e.getMessage()));
    }
  }
}
