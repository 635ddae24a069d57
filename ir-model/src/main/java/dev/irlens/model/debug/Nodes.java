package dev.irlens.model.debug;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads each metadata node of a snapshot once, when it is first needed. It is for one thread. */
final class Nodes {
  private final Snapshot snapshot;
  private final Map<Name, Node> read = new HashMap<>();

  Nodes(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** The node that some tokens name or spell out. */
  Node of(List<Token> tokens) {
    var last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
    if (last == null) {
      return Node.NONE;
    }
    return last.kind() == Token.Kind.METADATA_ID
        ? named(last.in(Name.Space.METADATA))
        : new Node(this, null, tokens);
  }

  Node named(Name name) {
    var known = read.get(name);
    if (known == null) {
      var sites = snapshot.symbols().sites(name);
      known = sites.isEmpty() ? Node.NONE : new Node(this, name, Lexer.tokens(sites.get(0).text()));
      read.put(name, known);
    }
    return known;
  }
}
