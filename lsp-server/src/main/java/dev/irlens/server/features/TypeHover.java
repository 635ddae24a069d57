package dev.irlens.server.features;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Keywords;
import dev.irlens.model.syntax.StatementParser;
import dev.irlens.model.syntax.Token;
import dev.irlens.model.types.DataLayout;
import dev.irlens.model.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A type's size, alignment and field offsets. */
final class TypeHover {
  private static final int MOST_FIELDS = 64;
  private static final int LONGEST_TYPE = 2000;

  private TypeHover() {}

  static void describe(Snapshot snapshot, Type type, Markdown out) {
    var layouts = new DataLayout(snapshot);
    var layout = layouts.of(type).orElse(null);
    if (layout == null) {
      out.add("It has no fixed size.");
      return;
    }
    var basis =
        snapshot.setting("datalayout").isPresent() ? "" : ", under LLVM's default data layout";
    out.add("Size " + layout.size() + ", alignment " + layout.align() + " (bytes" + basis + ").");
    var struct = new Types(snapshot).struct(type);
    if (struct != null && !struct.fields().isEmpty()) {
      var rows = new ArrayList<>(List.of(List.of("field", "offset", "size", "type")));
      for (int i = 0; i < Math.min(MOST_FIELDS, struct.fields().size()); i++) {
        var field = struct.fields().get(i);
        rows.add(
            List.of(
                "" + i,
                "" + layout.offsets().get(i),
                "" + layouts.of(field).orElseThrow().size(),
                Markdown.code(field)));
      }
      out.table(3, rows);
    }
  }

  /**
   * The type that starts with a token, if one does. The parser decides, on a definition made for
   * it.
   */
  static Optional<Type> startingAt(List<Token> tokens, int first) {
    var token = tokens.get(first);
    if (!token.opens()
        && token.kind() != Token.Kind.INTEGER_TYPE
        && !(token.kind() == Token.Kind.WORD
            && Keywords.TYPES.contains(token.text())
            && !token.text().matches("void|label|token|metadata"))) {
      return Optional.empty();
    }
    int end = first + 1;
    for (int depth = token.nesting();
        depth > 0 && end < Math.min(tokens.size(), first + LONGEST_TYPE);
        end++) {
      depth += tokens.get(end).nesting();
    }
    end += end + 4 <= tokens.size() && token.is("ptr") && tokens.get(end).is("addrspace") ? 4 : 0;
    return StatementParser.parseModule(
            tokens.subList(first, end).stream()
                .map(Token::text)
                .collect(joining(" ", "%t = type ", "")))
        .map(
            statements ->
                statements.get(0) instanceof Statement.TypeDefinition definition
                    ? definition.body()
                    : null);
  }
}
