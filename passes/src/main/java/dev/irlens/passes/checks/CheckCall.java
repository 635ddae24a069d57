package dev.irlens.passes.checks;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.lit.Checked;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A run of FileCheck on the test itself, with its input cut into functions. */
final class CheckCall {
  final Checked checked;
  final Set<String> prefixes;
  final Map<Name, Excerpt> excerpts;
  private final Expectations.Matching matching;
  private final Set<String> types;

  CheckCall(Snapshot snapshot, Checked checked) {
    this.checked = checked;
    prefixes = Prefixes.in(String.join(" ", checked.arguments()));
    excerpts = Excerpts.of(snapshot, checked.input());
    matching = Expectations.Matching.of(checked.arguments());
    types = Expectations.typesIn(checked.input());
  }

  /** None if the function is not in the output. */
  List<Expectation> expectations(Name function) {
    var excerpt = excerpts.get(function);
    return excerpt == null ? List.of() : Expectations.of(excerpt, matching, types);
  }

  List<Expectation> literalExpectations(Name function) {
    var excerpt = excerpts.get(function);
    return excerpt == null ? List.of() : Expectations.literal(excerpt, matching);
  }

  boolean allowsUnusedPrefixes() {
    return checked.arguments().stream()
        .anyMatch(each -> each.matches("--?allow-unused-prefixes(=true|=1)?"));
  }
}
