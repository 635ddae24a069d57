package dev.irlens.server.analysis;

import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one run made of a text.
 *
 * @param line the RUN line that asked for it, counting from 1
 */
public record Results(
    Run run,
    @Nullable Integer line,
    List<Diagnostic> diagnostics,
    List<Resources> resources,
    List<Frame> frames,
    List<Spill> spills) {

  public Results withDiagnostics(List<Diagnostic> others) {
    return new Results(run, line, others, resources, frames, spills);
  }

  /** With the figures, frames and spills of some functions only. */
  public Results about(Predicate<Name> wanted) {
    return new Results(
        run,
        line,
        diagnostics,
        resources.stream()
            .filter(each -> each.function() != null && wanted.test(each.function()))
            .toList(),
        frames.stream().filter(each -> wanted.test(each.function())).toList(),
        spills.stream().filter(each -> wanted.test(each.function())).toList());
  }

  public Results plus(Results more) {
    return new Results(
        run,
        line,
        both(diagnostics, more.diagnostics),
        both(resources, more.resources),
        both(frames, more.frames),
        both(spills, more.spills));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
