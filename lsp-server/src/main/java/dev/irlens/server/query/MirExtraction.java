package dev.irlens.server.query;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.ExtractedMir;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.trace.Trace;
import dev.irlens.passes.transform.OutputLines;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A test of machine IR for a function, with what it calls.
 *
 * @param pass none for the one after which the machine verifier fails
 */
public record MirExtraction(Run run, Name function, Trace.@Nullable FlagName pass)
    implements Query<ExtractedMir> {
  @Override
  public ExtractedMir answer(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    if (pass == null) {
      var site = Crash.first(queries, List.of(run), function).site();
      if (!site.failure().log().contains("Bad machine code")) {
        throw new ToolException("The machine verifier accepts " + function + ". Name a pass.");
      }
      var culprit =
          Name.plain(
              Name.Space.GLOBAL, requireNonNullElse(site.failure().symbol(), function.plain()));
      var module =
          WholeModule.resultOf(
              run.pipeline().prepare(queries.snapshot(), site.extract().bytes(), job.llvm()), job);
      return ExtractedMir.ofBadCode(culprit, module, job);
    }
    // The slice is cut after the pipeline, which fits a function to its callers.
    var text =
        WholeModule.compiled(
            queries,
            run,
            (same, module) -> OutputLines.text(List.of(List.of()), module, job.llvm()));
    var optimised = Snapshot.of(text);
    if (optimised.function(function).isEmpty()) {
      throw new ToolException(function + " does not reach llc, as the pipeline removes it.");
    }
    var slice = Extract.whole(optimised).faithfulSlice(List.of(function));
    return ExtractedMir.before(pass, function, slice.bytes(), job);
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(ExtractedMir test) {
    return test.text().length();
  }
}
