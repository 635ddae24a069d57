package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Pitfalls;
import dev.irlens.passes.hazard.Barriers;
import dev.irlens.passes.hazard.Casualties;
import dev.irlens.passes.hazard.Hazards;
import dev.irlens.passes.knowledge.Printer;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What is valid and goes wrong all the same: in the text, and in what a run makes of it. */
final class Risks {
  private Risks() {}

  /** Those that the text shows, which all runs share. */
  record InText(Scope scope) implements Query<List<Diagnostic>> {
    @Override
    public List<Diagnostic> answer(Queries queries) {
      return Hazards.in(queries.snapshot(), scope.of(queries.snapshot()).functions());
    }

    @Override
    public List<Path> files() {
      return List.of();
    }
  }

  /** Those, and the ones that it takes a run's tools to find. */
  record Of(Run run, Scope scope) implements Query<List<Diagnostic>> {
    @Override
    public List<Diagnostic> answer(Queries queries) {
      var found = new ArrayList<>(queries.ask(new InText(scope)));
      var transformed = queries.ask(new Transformed.Of(run, scope));
      if (transformed.modules().isEmpty()) {
        return found;
      }
      var extract = transformed.transform().survivors();
      var llvm = queries.llvm(run);
      var functions = extract.functions();
      boolean isTest = !Script.read(queries.snapshot()).lines().isEmpty();
      var frames = queries.ask(new Insights(run, scope)).frames();
      for (var each : Pitfalls.in(queries.snapshot(), functions, frames)) {
        found.add(isTest ? each.quieted() : each);
      }
      if (run.target().backend().isGpu()) {
        found.addAll(barriers(new Printer(extract, run.target().optFlags(), llvm), functions));
      }
      // A slice is there to answer quickly, and a test is likely to be about what its passes
      // delete.
      if (scope.roots() == null && !isTest && !run.pipeline().isNone()) {
        var output = queries.ask(new Transformed.Printed(run, scope));
        found.addAll(new Casualties(extract, run.pipeline(), llvm).in(output, found));
      }
      return found;
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    private static List<Diagnostic> barriers(Printer printer, List<Name> functions) {
      try {
        return Barriers.underDivergence(printer, functions);
      } catch (ToolException e) {
        return List.of(
            Diagnostic.of(
                Code.TOOLCHAIN,
                Severity.INFORMATION,
                printer.extract().spanOf(null),
                "Barriers were not checked for divergence, as " + e.getMessage()));
      }
    }
  }
}
