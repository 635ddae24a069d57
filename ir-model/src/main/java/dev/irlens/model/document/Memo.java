package dev.irlens.model.document;

import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A search of one section, whose result a snapshot remembers and hands on to those made from it.
 */
public final class Memo<T> {
  /** What a result depends on besides the section's own text. */
  public enum Basis {
    TEXT,
    /** Whether the names that the section mentions are defined. */
    NAMES,
    /** How the types that it mentions are defined. */
    TYPES
  }

  final Basis basis;
  final BiFunction<Section, Snapshot, Optional<T>> search;

  public Memo(Basis basis, BiFunction<Section, Snapshot, Optional<T>> search) {
    this.basis = basis;
    this.search = search;
  }

  /** A search that reads nothing but the section. */
  public static <T> Memo<T> of(Function<Section, Optional<T>> search) {
    return new Memo<>(Basis.TEXT, (section, snapshot) -> search.apply(section));
  }
}
