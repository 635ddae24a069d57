package dev.irlens.server.query;

import dev.irlens.codegen.Listing;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A text that the plain tools give for a run. */
public interface Product extends Query<Listing> {
  /** For each line of a product, the instruction that it was made for. */
  record Sources(Product product) implements Query<List<Optional<Site>>> {
    @Override
    public List<Optional<Site>> answer(Queries queries) {
      return product.trace(queries.ask(product).text(), queries);
    }

    @Override
    public List<Path> files() {
      return product.files();
    }

    @Override
    public int weight(List<Optional<Site>> sources) {
      return sources.size() * Long.BYTES;
    }
  }

  Run run();

  /** What gives the same text in a terminal. */
  Recipe recipe(Queries queries);

  /** Works out the answer of {@link Sources}. */
  List<Optional<Site>> trace(String text, Queries queries);

  @Override
  default List<Path> files() {
    return run().files();
  }

  @Override
  default int weight(Listing listing) {
    return listing.text().length();
  }
}
