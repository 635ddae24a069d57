package dev.irlens.model.debug;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A metadata node: its fields, or for a tuple or an expression its items. Anything may be missing.
 */
final class Node {
  static final Node NONE = new Node(new Nodes(Snapshot.of("")), null, List.of());

  private final Nodes nodes;
  private final @Nullable Name name;
  private final String kind;
  private final Map<String, List<Token>> fields = new HashMap<>();
  private final List<List<Token>> items = new ArrayList<>();

  Node(Nodes nodes, @Nullable Name name, List<Token> tokens) {
    this.nodes = nodes;
    this.name = name;
    int open = Iterables.indexOf(tokens, Token::opens);
    kind = open > 0 ? tokens.get(open - 1).text() : "";
    for (var item : open < 0 ? List.<List<Token>>of() : items(tokens, open)) {
      var first = item.get(0);
      if (first.kind() == Token.Kind.LABEL) {
        fields.put(first.text().replace(":", "").strip(), item.subList(1, item.size()));
      } else {
        items.add(item);
      }
    }
  }

  /** What stands between the commas inside the bracket at an index. */
  static List<List<Token>> items(List<Token> tokens, int open) {
    var items = new ArrayList<List<Token>>();
    int start = open + 1;
    int depth = 1;
    for (int i = start; i < tokens.size() && depth > 0; i++) {
      depth += tokens.get(i).nesting();
      if (depth == 0 || (depth == 1 && tokens.get(i).is(','))) {
        if (i > start) {
          items.add(tokens.subList(start, i));
        }
        start = i + 1;
      }
    }
    return items;
  }

  boolean exists() {
    return !kind.isEmpty();
  }

  /** Such as {@code DILocation}. */
  boolean is(String wanted) {
    return kind.equals("!" + wanted);
  }

  /** None for a node that is written in place. */
  @Nullable Name name() {
    return name;
  }

  /** A string without its quotes, or the words of any other field; empty if it is missing. */
  String text(String field) {
    var tokens = fields.getOrDefault(field, List.of());
    return tokens.size() == 1 && tokens.get(0).kind() == Token.Kind.QUOTED
        ? Quoted.text(tokens.get(0).text())
        : tokens.stream().map(Token::text).collect(joining(" "));
  }

  /** 0 if it is missing, or no number. */
  long number(String field) {
    return requireNonNullElse(Longs.tryParse(text(field)), 0L);
  }

  Node node(String field) {
    return nodes.of(fields.getOrDefault(field, List.of()));
  }

  List<Node> children() {
    return items.stream().map(nodes::of).toList();
  }

  List<String> words() {
    return items.stream().map(item -> item.get(0).text()).toList();
  }

  /** This node and those that a field leads on to, which in a broken text may go round. */
  List<Node> chain(String field) {
    var chain = new LinkedHashSet<Node>();
    for (var at = this; at.exists() && chain.add(at); ) {
      at = at.node(field);
    }
    return List.copyOf(chain);
  }

  /** Where a location, a variable or a function is in its source. */
  Optional<SourceLine> place() {
    int line = Ints.saturatedCast(number("line"));
    var file =
        chain("scope").stream()
            .map(each -> each.node("file"))
            .filter(Node::exists)
            .findFirst()
            .orElse(NONE);
    var path = file.text("filename");
    if (line <= 0 || path.isEmpty()) {
      return Optional.empty();
    }
    var folder = file.text("directory");
    boolean absolute = path.matches("(?s)([/\\\\]|[A-Za-z]:).*");
    var whole = absolute || folder.isEmpty() ? path : folder + "/" + path;
    return Optional.of(
        new SourceLine(whole, line, Ints.saturatedCast(Math.max(0, number("column")))));
  }
}
