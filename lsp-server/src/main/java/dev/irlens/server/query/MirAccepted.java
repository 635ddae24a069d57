package dev.irlens.server.query;

import dev.irlens.passes.mir.MirVerdict;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;

/** What {@code llc} says of machine IR for the target of a run. */
public record MirAccepted(Run run) implements Query<MirVerdict> {
  @Override
  public MirVerdict answer(Queries queries) {
    return MirVerdict.of(queries.snapshot(), run.target().arguments(List.of()), queries.llvm(run));
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public boolean lasts(MirVerdict verdict) {
    return Query.areOfTheText(verdict.diagnostics());
  }
}
