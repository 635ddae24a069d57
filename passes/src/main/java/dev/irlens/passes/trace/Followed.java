package dev.irlens.passes.trace;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.ToolException;
import java.util.List;

/**
 * The trace of a function's annotated copy, in which each instruction can be told from the others.
 *
 * @param output the module at the end
 */
public record Followed(Annotated annotated, Trace trace, String output) {
  /** Throws a {@link ToolException} if {@code opt} fails. */
  public static Followed on(
      Extract extract, Name function, List<List<String>> steps, List<String> flags, Llvm llvm) {
    var annotated = extract.annotateWithParameters();
    var traced =
        new OptTracer(function, steps, llvm)
            .of(ValueProbes.addTo(annotated, function), flags, OptTracer.Output.MODULE);
    var failure = traced.failure();
    if (failure != null) {
      throw new ToolException(failure.summary());
    }
    return new Followed(annotated, traced.trace(), traced.output());
  }
}
