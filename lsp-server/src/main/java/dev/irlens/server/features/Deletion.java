package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Text;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Deletes a dead alloca or instruction with all that uses it. */
final class Deletion {
  private Deletion() {}

  static Rewrite of(Snapshot snapshot, Part function, Body body, Inst dead) {
    var deleted = new LinkedHashSet<>(List.of(dead));
    var spans = new LinkedHashSet<Span>();
    var pending = new ArrayDeque<>(deleted);
    while (!pending.isEmpty()) {
      var inst = pending.pop();
      spans.add(inst.span().shift(function.start()));
      for (var use : Optional.ofNullable(inst.result()).map(Local::uses).orElse(List.of())) {
        var user = use.user();
        if (user == null) {
          snapshot
              .statementAt(use.span().start() + function.start())
              .map(Placed::span)
              .ifPresent(spans::add);
        } else if (deleted.add(user)) {
          pending.add(user);
        }
      }
    }
    // A use-list order has an entry for each use, so it cannot outlast one.
    Stream.concat(function.statements().stream(), snapshot.statements(Piece.Kind.OTHER).stream())
        .filter(
            placed ->
                placed.statement() instanceof Statement.Other
                    && snapshot.text().slice(placed.span()).matches("(?s)uselistorder\\s.*"))
        .forEach(placed -> spans.add(placed.span()));
    var edits =
        new ArrayList<>(
            spans.stream().map(span -> Edit.delete(withLine(snapshot.text(), span))).toList());
    new Numbering(snapshot, function, body)
        .edits(Map.of(), deleted).stream()
            .filter(edit -> spans.stream().noneMatch(span -> span.contains(edit.span())))
            .forEach(edits::add);
    var others =
        deleted.size() == 1
            ? ""
            : dead.opcode() == Opcode.ALLOCA
                ? " with its stores and other users"
                : " with its dead users";
    return new Rewrite("Delete " + dead.result() + others, edits);
  }

  /** All of its lines, where nothing else stands on them. */
  private static Span withLine(Text text, Span span) {
    int last = text.position(span.end()).line();
    var lines =
        new Span(span.start() - text.position(span.start()).column(), text.lineStart(last + 1));
    return text.slice(new Span(lines.start(), span.start())).isBlank()
            && text.slice(new Span(span.end(), lines.end())).isBlank()
        ? lines
        : span;
  }
}
