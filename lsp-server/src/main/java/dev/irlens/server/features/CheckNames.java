package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.syntax.Token;
import dev.irlens.passes.checks.Captures;
import dev.irlens.passes.checks.Directive;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Navigation, renaming and colours for the variables of CHECK lines. */
public final class CheckNames {
  /** The variable at the cursor. */
  public record Variable(Captures captures, Captures.Mention mention) {
    public List<Span> definitions() {
      return captures.definitions(mention).stream().map(Captures.Mention::span).toList();
    }

    public List<Referent.Occurrence> occurrences() {
      return captures.occurrences(mention).stream()
          .map(each -> new Referent.Occurrence(each.span(), each.defines()))
          .toList();
    }

    List<Edit> renaming(String name) {
      if (!Captures.isName(name)) {
        throw new Refused("A variable of FileCheck has letters, digits and underscores only.");
      } else if (name.startsWith("$") != mention.name().startsWith("$")) {
        throw new Refused("A $ makes a variable global, so it can be neither added nor dropped.");
      } else if (!name.equals(mention.name()) && !captures.mayRename(mention, name)) {
        throw new Refused(
            "[[" + name + "]] is in use here, and a check would come to read another value.");
      }
      return occurrences().stream().map(each -> new Edit(each.span(), name)).toList();
    }
  }

  private CheckNames() {}

  public static Optional<Variable> at(Snapshot snapshot, int offset) {
    var text = snapshot.text();
    var before = text.slice(new Span(text.lineStart(text.position(offset).line()), offset));
    if (!before.contains(";")) {
      return Optional.empty();
    }
    var captures = Captures.of(snapshot);
    return captures.at(offset).map(mention -> new Variable(captures, mention));
  }

  /** The pieces of a comment, of which a directive has several. */
  static List<Highlighting.Coloured> colours(Token comment, Set<String> prefixes) {
    var marked = new ArrayList<Highlighting.Coloured>();
    var directive = Directive.of(comment, prefixes).orElse(null);
    if (directive != null) {
      marked.add(new Highlighting.Coloured(directive.name(), Highlighting.Kind.KEYWORD));
      for (var mention : Captures.in(directive)) {
        marked.add(new Highlighting.Coloured(mention.span(), Highlighting.Kind.VARIABLE));
      }
    }
    marked.sort(Comparator.comparingInt(each -> each.span().start()));
    var pieces = new ArrayList<Highlighting.Coloured>();
    int at = comment.start();
    for (var each : marked) {
      pieces.add(
          new Highlighting.Coloured(new Span(at, each.span().start()), Highlighting.Kind.COMMENT));
      pieces.add(each);
      at = each.span().end();
    }
    pieces.add(new Highlighting.Coloured(new Span(at, comment.end()), Highlighting.Kind.COMMENT));
    pieces.removeIf(each -> each.span().length() == 0);
    return pieces;
  }
}
