package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Deletes a dead alloca or instruction with all that uses it. Comments stay. */
final class Deletion {
  private final Snapshot snapshot;
  private final Part function;
  private final Set<Inst> deleted = new LinkedHashSet<>();
  private final Set<Local> results = new HashSet<>();

  private Deletion(Snapshot snapshot, Part function, Inst dead) {
    this.snapshot = snapshot;
    this.function = function;
    var pending = new ArrayDeque<>(List.of(dead));
    while (!pending.isEmpty()) {
      var inst = pending.pop();
      var result = inst.result();
      if (deleted.add(inst) && result != null) {
        results.add(result);
        for (var use : result.uses()) {
          if (use.isReal()) {
            pending.add(requireNonNull(use.user()));
          }
        }
      }
    }
  }

  static Rewrite of(Snapshot snapshot, Part function, Numbering numbering, Inst dead) {
    var deletion = new Deletion(snapshot, function, dead);
    var title = "Delete " + dead.result();
    if (deletion.deleted.size() > 1) {
      boolean memory = dead.opcode() == Opcode.ALLOCA;
      title += memory ? " with its stores and other users" : " with its dead users";
    }
    return Rewrite.attempt(title, () -> deletion.edits(numbering));
  }

  private List<Edit> edits(Numbering numbering) {
    numbering.requirePlainNumbers();
    var spans = new ArrayList<>(spoiltOrders());
    deleted.forEach(inst -> spans.add(inst.span().shift(function.start())));
    var edits = new ArrayList<>(numbering.without(results));
    // What is left are debug uses. To delete one would leave its variable with the value before.
    for (var result : results) {
      for (var use : result.uses()) {
        edits.add(new Edit(use.span().shift(function.start()), "poison"));
      }
    }
    edits.removeIf(edit -> spans.stream().anyMatch(span -> span.contains(edit.span())));
    spans.forEach(span -> edits.add(removal(snapshot, span)));
    return edits;
  }

  /** A use-list order has an entry for each use, so it cannot outlast one. */
  private List<Span> spoiltOrders() {
    var touched = new HashSet<Name>();
    results.forEach(result -> touched.add(result.name()));
    deleted.forEach(inst -> inst.syntax().refs().forEach(ref -> touched.add(ref.name())));
    var statements = new ArrayList<>(function.statements());
    statements.addAll(snapshot.statements(Piece.Kind.OTHER));
    var spans = new ArrayList<Span>();
    for (var placed : statements) {
      if (placed.statement() instanceof Statement.Other
          && snapshot.text().slice(placed.span()).startsWith("uselistorder")
          && mayBeAbout(placed, touched)) {
        spans.add(placed.span());
      }
    }
    return spans;
  }

  /** The order of a plain constant names nothing, and the deleted code may well have used that. */
  private static boolean mayBeAbout(Placed order, Set<Name> touched) {
    var values =
        order.statement().refs().stream()
            .filter(ref -> ref.name().space() != Name.Space.TYPE)
            .toList();
    return values.isEmpty() || values.stream().anyMatch(ref -> touched.contains(ref.name()));
  }

  /** Takes the whole lines where nothing else stands on them. */
  static Edit removal(Snapshot snapshot, Span span) {
    var text = snapshot.text();
    var lines =
        new Span(
            span.start() - text.position(span.start()).column(),
            text.lineStart(text.position(span.end()).line() + 1));
    var before = text.slice(new Span(lines.start(), span.start()));
    var after = text.slice(new Span(span.end(), lines.end()));
    var kept = new ArrayList<String>();
    for (var token : Lexer.tokensAndComments(text.slice(span))) {
      if (token.kind() == Token.Kind.COMMENT) {
        kept.add(token.text());
      }
    }
    if (kept.isEmpty() && before.isBlank() && after.isBlank()) {
      return Edit.delete(lines);
    } else if (!after.isBlank()) {
      kept.add("");
    }
    int blanks = after.isBlank() ? 0 : after.length() - after.stripLeading().length();
    var lineBreak = text.lineEnd() + (before.isBlank() ? before : "  ");
    return new Edit(new Span(span.start(), span.end() + blanks), String.join(lineBreak, kept));
  }
}
