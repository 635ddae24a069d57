package dev.irlens.passes.fragment;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Splitter;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Puts excerpts together, with each instruction in a function that has both of its braces. */
final class Enclosure {
  private final Assumptions assumptions;
  private final Set<String> words = new HashSet<>();
  private final Set<Name> defined = new HashSet<>();
  private final Set<Name> made = new HashSet<>();
  private final Set<Name> cut = new HashSet<>();

  private Enclosure(List<String> excerpts, Assumptions assumptions) {
    this.assumptions = assumptions;
    for (var excerpt : excerpts) {
      for (var token : Lexer.tokens(excerpt)) {
        if (token.kind() == Token.Kind.GLOBAL) {
          words.add(token.in(Name.Space.GLOBAL).spelling());
        }
      }
    }
  }

  static Draft of(List<String> excerpts, Assumptions assumptions) {
    var enclosure = new Enclosure(excerpts, assumptions);
    var text = new StringJoiner("\n");
    for (var excerpt : excerpts) {
      if (enclosure.isNew(excerpt)) {
        text.add(enclosure.closed(enclosure.opened(excerpt)));
      }
    }
    return new Draft(text.toString(), enclosure.made, enclosure.cut, assumptions);
  }

  /** A text often shows one function before and after a change. */
  private boolean isNew(String excerpt) {
    var symbols = Snapshot.of(excerpt).symbols();
    var names =
        Stream.of(Name.Space.GLOBAL, Name.Space.TYPE, Name.Space.METADATA)
            .flatMap(symbols::names)
            .toList();
    var again = names.stream().filter(defined::contains).map(Name::toString).sorted().findFirst();
    if (again.isPresent()) {
      assumptions.add("Left out later excerpts that define a name again", again.get());
      return false;
    }
    defined.addAll(names);
    return true;
  }

  /** The splitter takes loose instructions for the rest of whatever stands above them. */
  private String opened(String excerpt) {
    var edits = new ArrayList<Edit>();
    var splitter = new Splitter(excerpt, Piece.Region.TOP);
    for (var piece = splitter.next(); piece != null; piece = splitter.next()) {
      if (piece.kind().region() != Piece.Region.TOP) {
        continue;
      }
      boolean open = false;
      int start = piece.start();
      while (start < piece.end()) {
        int end = excerpt.indexOf('\n', start);
        var line = excerpt.substring(start, end);
        if (!open && Lines.isOfBody(line)) {
          open = true;
          edits.add(
              Edit.insert(start == piece.start() ? indentOf(excerpt, start) : start, header()));
        } else if (line.startsWith("}") && Lexer.tokens(line).size() == 1) {
          if (!open && piece.kind() == Piece.Kind.OTHER) {
            edits.add(Edit.delete(new Span(start, end)));
            assumptions.add("Left out a closing brace that closes nothing");
          }
          open = false;
        }
        start = end + 1;
      }
    }
    return Edit.apply(excerpt, edits);
  }

  private static int indentOf(String text, int offset) {
    int start = offset;
    while (start > 0 && (text.charAt(start - 1) == ' ' || text.charAt(start - 1) == '\t')) {
      start--;
    }
    return start;
  }

  private String header() {
    var spelling = "fragment";
    for (int serial = made.size(); !words.add(spelling); serial++) {
      spelling = "fragment." + (serial + 1);
    }
    var name = new Name(Name.Space.GLOBAL, spelling);
    made.add(name);
    cut.add(name);
    assumptions.add("Put loose instructions into a function", name);
    return "define void " + name + "() {\n";
  }

  private String closed(String excerpt) {
    var snapshot = Snapshot.of(excerpt);
    var edits = new ArrayList<Edit>();
    for (var function : snapshot.functions()) {
      var name = function.name();
      if (name == null) {
        continue;
      }
      var statements = function.statements();
      var last = statements.get(statements.size() - 1);
      if (snapshot.text().slice(function.span()).contains("\n" + Lines.GAP + "\n")) {
        cut.add(name);
      }
      if (Body.of(function).isClosed()) {
        continue;
      }
      cut.add(name);
      if (!made.contains(name)) {
        assumptions.add("Closed functions whose end is missing", name);
      }
      if (last.statement() instanceof Statement.Broken && statements.size() > 1) {
        var rest = snapshot.text().slice(last.span()).lines().findFirst().orElse("");
        assumptions.add("Left out an instruction that is cut short", "'" + rest + "'");
        edits.add(Edit.delete(last.span()));
      }
      edits.add(Edit.insert(excerpt.indexOf('\n', last.span().end()), "\n}"));
    }
    return Edit.apply(excerpt, edits);
  }
}
