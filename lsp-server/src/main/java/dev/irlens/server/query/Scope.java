package dev.irlens.server.query;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a text that a query is about.
 *
 * @param roots those of a slice; none for the whole module
 */
record Scope(@Nullable Set<Name> roots) {
  static final Scope WHOLE = new Scope(null);

  Extract of(Snapshot snapshot) {
    var whole = Extract.whole(snapshot);
    return roots == null ? whole : whole.slice(roots);
  }
}
