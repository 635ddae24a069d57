package dev.irlens.model.check;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.diagnostic.Spelling;
import dev.irlens.model.ir.Name;
import java.util.List;
import java.util.stream.Stream;

/**
 * Words the error for a name that nothing defines: one for all its uses, as the fault may be in the
 * definition.
 */
final class Undefined {
  /** A search for near names reads all that are defined, so it is made only where few are not. */
  static final int MOST_SUGGESTIONS = 10;

  private static final int MOST_RELATED = 20;

  private Undefined() {}

  static Diagnostic error(Name name, List<Span> uses, Stream<Name> defined) {
    var error =
        Diagnostic.error(Code.UNDEFINED, uses.get(0), name + " is not defined.")
            .withRelated(
                uses.stream()
                    .skip(1)
                    .limit(MOST_RELATED)
                    .map(use -> new Diagnostic.Related("Also used here.", use))
                    .toList());
    return name.isNumbered()
        ? error
        : Spelling.near(
                name.toString(), defined.filter(each -> !each.isNumbered()).map(Name::toString))
            .stream()
            .findFirst()
            .map(error::withSuggestion)
            .orElse(error);
  }
}
