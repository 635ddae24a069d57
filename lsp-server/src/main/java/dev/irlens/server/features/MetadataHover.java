package dev.irlens.server.features;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Symbols;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.Optional;
import java.util.stream.Stream;

/** Expands a metadata node: a location into its inlining chain, and any other into its operands. */
final class MetadataHover {
  private static final int MOST_NODES = 12;

  private MetadataHover() {}

  static void describe(Snapshot snapshot, Placed node, Markdown out) {
    var text = snapshot.text().slice(node.span());
    if (text.contains("!DILocation(")) {
      var chain =
          Stream.iterate(
                  Optional.of(text),
                  Optional::isPresent,
                  at -> at.flatMap(each -> follow(snapshot, each, "inlinedAt")))
              .limit(4L * MOST_NODES)
              .map(at -> location(snapshot, at.orElseThrow()));
      out.add(chain.collect(joining("  \ninlined at ")));
      return;
    }
    var operands =
        node.statement().refs().stream()
            .skip(1)
            .map(Ref::name)
            .filter(name -> name.space() == Name.Space.METADATA)
            .distinct()
            .limit(MOST_NODES)
            .flatMap(name -> snapshot.definition(name).stream())
            .filter(each -> !each.equals(node))
            .map(each -> snapshot.text().slice(each.span()))
            .toList();
    if (!operands.isEmpty()) {
      out.block("llvm", String.join("\n", operands));
    }
  }

  private static String location(Snapshot snapshot, String node) {
    var scopes =
        Stream.iterate(
                follow(snapshot, node, "scope"),
                Optional::isPresent,
                at -> at.flatMap(each -> follow(snapshot, each, "scope")))
            .limit(256)
            .map(Optional::orElseThrow)
            .toList();
    var file =
        scopes.stream()
            .flatMap(scope -> follow(snapshot, scope, "file").stream())
            .findFirst()
            .flatMap(each -> field(each, "filename"))
            .map(token -> Quoted.text(token.text()));
    var function =
        scopes.stream()
            .filter(scope -> scope.contains("!DISubprogram("))
            .findFirst()
            .flatMap(each -> field(each, "name"))
            .map(token -> Quoted.text(token.text()));
    return Markdown.code(
            file.orElse("?")
                + ":"
                + field(node, "line").map(Token::text).orElse("0")
                + field(node, "column").map(column -> ":" + column.text()).orElse(""))
        + function.map(name -> " in " + Markdown.code(name)).orElse("");
  }

  private static Optional<String> follow(Snapshot snapshot, String node, String name) {
    return field(node, name)
        .map(Token::name)
        .flatMap(target -> snapshot.symbols().sites(target).stream().findFirst())
        .map(Symbols.Site::text);
  }

  private static Optional<Token> field(String node, String name) {
    return Lexer.tokens(node).stream()
        .dropWhile(token -> !token.text().equals(name + ":"))
        .skip(1)
        .findFirst();
  }
}
