package dev.irlens.server.query;

import dev.irlens.codegen.Listing;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import java.util.List;
import java.util.Optional;

/** The assembly that the plain tools give for a run. */
public record Assembly(Run run) implements Product {
  @Override
  public Listing answer(Queries queries) {
    return WholeModule.compiled(queries, run, Listing::of);
  }

  @Override
  public Recipe recipe(Queries queries) {
    return WholeModule.recipe(queries, run, List.of());
  }

  @Override
  public List<Optional<Site>> trace(String text, Queries queries) {
    return Listing.sources(text.lines().toList(), queries.job(run, Scope.WHOLE));
  }
}
