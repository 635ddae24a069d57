package dev.irlens.server.query;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.server.analysis.Run;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A base as it compiled at one moment. Edits and rebuilt tools leave it as it is. */
public record Pinned(Base base, List<Side> sides) {
  /** The base's figures for one of some runs, by symbol. */
  public Map<String, Map<Figure, Long>> figuresFor(Run run, List<Run> all) {
    var generating = all.stream().filter(Run::generatesCode).toList();
    var side =
        generating.contains(run)
            ? Side.counterpart(run, generating, sides)
            : Optional.<Side>empty();
    return side.map(each -> each.output().figures()).orElse(Map.of());
  }
}
