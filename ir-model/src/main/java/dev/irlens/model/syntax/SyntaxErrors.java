package dev.irlens.model.syntax;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the parser's rejection of a statement, and picks the token to blame. */
final class SyntaxErrors {
  /** How far before the rejected token a mistyped word may have passed for an attribute or flag. */
  private static final int LOOK_BACK = 4;

  private static final int LONGEST_QUOTE = 40;

  private static final Map<String, String> WANTED_BY_RULE =
      Map.ofEntries(
          Map.entry("BaseTypeNode", "a type"),
          Map.entry("ParameterNode", "a type"),
          Map.entry("ParametersNode", "a type or ')'"),
          Map.entry("Argument", "an argument with its type"),
          Map.entry("ValueNode", "a value"),
          Map.entry("OperationNode", "an instruction"),
          Map.entry("InstructionNode", "an instruction"),
          Map.entry("Trailer", "'align' or a metadata attachment"),
          Map.entry("MetadataNode", "metadata"),
          Map.entry("CompoundNode", "a metadata node"),
          Map.entry("AttachmentNode", "a metadata node"),
          Map.entry("FieldNode", "the value of a field"),
          Map.entry("GlobalNode", "'global', 'constant', 'alias' or 'ifunc'"),
          Map.entry("TypeDefinitionNode", "a type or 'opaque'"),
          Map.entry("Alignment", "an alignment"));

  private static final Map<String, String> WANTED_BY_TERMINAL =
      Map.of(
          "RULE_GLOBAL", "a global name",
          "RULE_LOCAL", "a local name",
          "RULE_INTEGER", "a number",
          "RULE_QUOTED", "a string",
          "RULE_GROUP", "an attribute group such as #0");

  private SyntaxErrors() {}

  /**
   * Explains the rejection.
   *
   * @param parses tells whether other tokens would make a statement
   */
  static Diagnostic explain(
      List<Token> tokens,
      XtextParser.Rejected rejected,
      Piece.Region region,
      Predicate<List<Token>> parses) {
    int index = rejected.token();
    for (int i = Math.min(index, tokens.size() - 1); i >= Math.max(0, index - LOOK_BACK); i--) {
      var misspelt = misspelling(tokens, i, parses);
      if (misspelt != null) {
        return misspelt;
      }
    }
    var wanted = wanted(rejected, region);
    if (index >= tokens.size()) {
      var last = tokens.get(tokens.size() - 1);
      var message =
          wanted == null ? "The statement breaks off after " : "Expected " + wanted + " after ";
      return Diagnostic.error(Code.SYNTAX, last.span(), message + quote(last) + ".");
    }
    var token = tokens.get(index);
    var message =
        token.kind() == Token.Kind.INVALID
            ? unreadable(token)
            : wanted == null
                ? "Unexpected " + quote(token) + "."
                : "Expected " + wanted + ", not " + quote(token) + ".";
    return Diagnostic.error(Code.SYNTAX, token.span(), message);
  }

  private static @Nullable Diagnostic misspelling(
      List<Token> tokens, int index, Predicate<List<Token>> parses) {
    var token = tokens.get(index);
    if (token.kind() != Token.Kind.WORD || XtextParser.keywords().contains(token.text())) {
      return null;
    }
    var known =
        Stream.concat(XtextParser.keywords().stream(), Keywords.USUAL_INTEGER_TYPES.stream());
    for (var word : Spelling.near(token.text(), known)) {
      var mended = new ArrayList<>(tokens);
      mended.set(index, new Token(new Lexer(word).next().kind(), word, token.start(), token.end()));
      if (parses.test(mended)) {
        return Diagnostic.error(Code.SYNTAX, token.span(), "Unknown word " + quote(token) + ".")
            .withSuggestion(word);
      }
    }
    return null;
  }

  private static @Nullable String wanted(XtextParser.Rejected rejected, Piece.Region region) {
    var expected = rejected.expected();
    if (expected != null) {
      return expected.startsWith("'") ? expected : WANTED_BY_TERMINAL.get(expected);
    } else if (rejected.token() == 0) {
      return region == Piece.Region.BODY
          ? "an instruction or a label"
          : "a function, a global, a type or metadata";
    }
    return WANTED_BY_RULE.get(rejected.rule());
  }

  private static String unreadable(Token token) {
    if (token.text().contains("\"")) {
      return "This string has no closing quote.";
    } else if (token.text().startsWith("/*")) {
      return "This comment is never closed.";
    } else if (token.text().equals("/")) {
      return "Unexpected '/'. A comment starts with ';'.";
    }
    int c = token.text().codePointAt(0);
    return c > ' ' && c < 127
        ? "Unexpected " + quote(token) + "."
        : "The character U+%04X may stand only in a comment or between quotes.".formatted(c);
  }

  private static String quote(Token token) {
    var text = token.text().lines().findFirst().orElse("");
    return "'"
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + "'";
  }
}
