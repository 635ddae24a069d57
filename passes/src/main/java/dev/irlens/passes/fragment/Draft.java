package dev.irlens.passes.fragment;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A module on its way. Each step of a repair collects edits on one snapshot, and then applies them.
 */
final class Draft {
  final Assumptions assumptions;

  /** The functions that were made for loose blocks. */
  private final Set<Name> made;

  /** Those of which some lines are missing, the made ones among them. */
  private final Set<Name> cut;

  private final List<Edit> edits = new ArrayList<>();
  private final Map<Name, Set<Name>> taken = new HashMap<>();
  private Snapshot snapshot;

  Draft(String text, Set<Name> made, Set<Name> cut, Assumptions assumptions) {
    this.snapshot = Snapshot.of(text);
    this.made = made;
    this.cut = cut;
    this.assumptions = assumptions;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  String text() {
    return snapshot.text().toString();
  }

  boolean isMade(Part function) {
    return made.contains(function.name());
  }

  /**
   * Visits the cut functions that parse, and applies the edits. In another, a missing name is a
   * mistake.
   */
  void editCutFunctions(BiConsumer<Part, Body> step) {
    for (var function : snapshot.functions()) {
      var body = Body.of(function);
      if (cut.contains(function.name()) && body.isIntact() && body.signature() != null) {
        step.accept(function, body);
      }
    }
    apply();
  }

  /** A local name that the function does not have, and that no other call has given. */
  Name fresh(Part function, String wish) {
    var names = taken.computeIfAbsent(requireNonNull(function.name()), none -> mentioned(function));
    var name = Name.plain(Name.Space.LOCAL, wish);
    for (int serial = 1; !names.add(name); serial++) {
      name = Name.plain(Name.Space.LOCAL, wish + "." + serial);
    }
    return name;
  }

  void replace(Span span, String text) {
    edits.add(new Edit(span, text));
  }

  void insert(int offset, String text) {
    edits.add(Edit.insert(offset, text));
  }

  /** Takes out some text with the blanks before it, and its line if nothing else is on that. */
  void delete(Span span) {
    var text = snapshot.text();
    int lineStart = text.lineStart(text.position(span.start()).line());
    int nextLine = text.lineStart(text.position(span.end()).line() + 1);
    int start = span.start();
    while (start > lineStart && text.slice(new Span(start - 1, start)).isBlank()) {
      start--;
    }
    boolean alone = start == lineStart && text.tokens(new Span(span.end(), nextLine)).isEmpty();
    edits.add(Edit.delete(new Span(start, alone ? nextLine : span.end())));
  }

  void apply() {
    if (!edits.isEmpty()) {
      snapshot = Snapshot.of(Edit.apply(text(), edits));
      edits.clear();
    }
  }

  private static Set<Name> mentioned(Part function) {
    var names = new HashSet<Name>();
    function
        .statements()
        .forEach(each -> each.statement().refs().forEach(ref -> names.add(ref.name())));
    return names;
  }
}
