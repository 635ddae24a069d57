package dev.irlens.passes.hazard;

import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.HashMap;
import java.util.Map;

/** Reads the attributes of a parameter or an argument, which the model does not keep. */
final class Words {
  private Words() {}

  /** Each word outside brackets, with the text of it and its number or parentheses. */
  static Map<String, String> in(String text) {
    var words = new HashMap<String, String>();
    Token word = null;
    int depth = 0;
    for (var token : Lexer.tokens(text)) {
      if (depth == 0 && token.kind() != Token.Kind.INTEGER && !token.is('(')) {
        word = token.kind() == Token.Kind.WORD ? token : null;
      }
      depth += token.nesting();
      if (word != null) {
        words.put(word.text(), text.substring(word.start(), token.end()));
      }
    }
    return words;
  }
}
