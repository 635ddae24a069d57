package dev.irlens.server.query;

import dev.irlens.codegen.Listing;
import dev.irlens.codegen.MachineListing;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import java.util.List;
import java.util.Optional;

/** The machine IR that the plain tools give for a run. */
record MachineText(Run run) implements Product {
  @Override
  public Listing answer(Queries queries) {
    return WholeModule.compiled(queries, run, MachineListing::of);
  }

  @Override
  public Recipe recipe(Queries queries) {
    return WholeModule.recipe(queries, run, MachineListing.flags(queries.job(run, Scope.WHOLE)));
  }

  @Override
  public List<Optional<Site>> trace(String text, Queries queries) {
    return MachineListing.sources(text.lines().toList(), queries.job(run, Scope.WHOLE));
  }
}
