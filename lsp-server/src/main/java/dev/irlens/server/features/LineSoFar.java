package dev.irlens.server.features;

import dev.irlens.model.syntax.Keywords;
import dev.irlens.model.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of a line before the cursor, and what they end in.
 *
 * @param opener the index of the innermost bracket that is still open, or -1
 */
record LineSoFar(List<Token> tokens, int opener) {
  private static final Set<Token.Kind> VALUES =
      EnumSet.of(
          Token.Kind.LOCAL,
          Token.Kind.GLOBAL,
          Token.Kind.INTEGER,
          Token.Kind.REAL,
          Token.Kind.BYTES);

  static LineSoFar of(List<Token> tokens) {
    var open = new ArrayDeque<Integer>();
    for (int i = 0; i < tokens.size(); i++) {
      for (int depth = tokens.get(i).nesting(); depth > 0; depth--) {
        open.push(i);
      }
      if (tokens.get(i).closes()) {
        open.poll();
      }
    }
    return new LineSoFar(tokens, open.isEmpty() ? -1 : open.peek());
  }

  /** The text of a token from the end, or nothing before the line's start. */
  String back(int count) {
    return count > tokens.size() ? "" : tokens.get(tokens.size() - count).text();
  }

  String last() {
    return back(1);
  }

  boolean isNested() {
    return opener >= 0;
  }

  String bracket() {
    return isNested() ? tokens.get(opener).text() : "";
  }

  /** What the open bracket follows. */
  String owner() {
    return opener > 0 ? tokens.get(opener - 1).text() : "";
  }

  /** The tokens within the open bracket, with each closed pair of brackets as its opening one. */
  List<Token> level() {
    var level = new ArrayList<Token>();
    int depth = 0;
    for (var token : tokens.subList(opener + 1, tokens.size())) {
      if (depth == 0) {
        level.add(token);
      }
      depth = Math.max(0, depth + token.nesting());
    }
    return level;
  }

  boolean has(String word) {
    return level().stream().anyMatch(token -> token.is(word));
  }

  long commas() {
    return level().stream().filter(token -> token.is(',')).count();
  }

  /** How much of "type value" the operand at the cursor has. */
  enum Operand {
    NOTHING,
    TYPE,
    VALUE
  }

  Operand operand() {
    var state = Operand.NOTHING;
    Token previous = null;
    for (var token : level()) {
      boolean isArgument = previous != null && (previous.is("align") || previous.is("cc"));
      if (token.is(',') || token.is('=') || token.is("to") || token.is("x") || token.is("unwind")) {
        state = Operand.NOTHING;
      } else if (state == Operand.NOTHING && startsType(token)) {
        state = Operand.TYPE;
      } else if (state == Operand.TYPE && !isArgument && isValue(token, previous)) {
        state = Operand.VALUE;
      }
      previous = token;
    }
    return state;
  }

  private static boolean startsType(Token token) {
    return token.kind() == Token.Kind.INTEGER_TYPE
        || token.kind() == Token.Kind.LOCAL
        || (token.kind() == Token.Kind.WORD
            && Keywords.TYPES.contains(token.text())
            && !token.is("metadata"))
        || (token.opens() && !token.is('('));
  }

  private static boolean isValue(Token token, @Nullable Token previous) {
    if (token.is('(')) {
      return previous != null
          && Vocabulary.of("expression", "expression-flag").contains(previous.text());
    }
    return VALUES.contains(token.kind())
        || token.opens()
        || Keywords.CONSTANTS.contains(token.text());
  }
}
