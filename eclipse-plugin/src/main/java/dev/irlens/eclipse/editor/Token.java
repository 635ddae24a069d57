package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.Positions;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jface.text.IDocument;
import org.eclipse.lsp4j.Position;

/** A stretch of text with its LSP token type. */
record Token(int start, int end, String type) {
  static List<Token> decode(IDocument text, List<Integer> data, List<String> types) {
    var tokens = new ArrayList<Token>();
    int line = 0;
    int column = 0;
    for (int at = 0; at + 4 < data.size(); at += 5) {
      column = data.get(at + 1) + (data.get(at) == 0 ? column : 0);
      line += data.get(at);
      tokens.add(
          new Token(
              Positions.offset(text, new Position(line, column)),
              Positions.offset(text, new Position(line, column + data.get(at + 2))),
              types.get(data.get(at + 3))));
    }
    return tokens;
  }

  /** Text typed within a token or at its end takes its colour until the server answers. */
  static List<Token> moved(List<Token> tokens, int offset, int removed, int added) {
    int shift = added - removed;
    var moved = new ArrayList<Token>();
    for (var token : tokens) {
      if (offset + removed <= token.start) {
        moved.add(new Token(token.start + shift, token.end + shift, token.type));
      } else if (token.start < offset && offset + removed <= token.end) {
        moved.add(new Token(token.start, token.end + shift, token.type));
      } else if (token.end <= offset) {
        moved.add(token);
      }
    }
    return moved;
  }
}
