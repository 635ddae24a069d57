package dev.irlens.server.schedule;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Text;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import dev.irlens.passes.lit.Script;
import java.util.List;
import java.util.regex.Pattern;

/** Tells the edits that change nothing for LLVM. */
final class Trivia {
  private static final Pattern MEANINGFUL = Pattern.compile("irlens:|/\\*|\\*/");

  private Trivia() {}

  /**
   * Whether an edit changes comments and blanks alone. In a file with RUN lines any comment may be
   * a check.
   */
  static boolean only(Snapshot before, Snapshot after, Edit edit) {
    var old = lines(before.text(), edit.span());
    var oldText = before.text().slice(old);
    var newText =
        after
            .text()
            .slice(
                lines(
                    after.text(),
                    new Span(edit.span().start(), edit.span().start() + edit.text().length())));
    var tokens = Lexer.tokens(oldText);
    return texts(tokens).equals(texts(Lexer.tokens(newText)))
        && !MEANINGFUL.matcher(oldText + " " + newText).find()
        && tokens.stream().noneMatch(token -> token.kind() == Token.Kind.INVALID)
        // A line that starts inside a statement may start inside a string.
        && before
            .statementAt(old.start())
            .filter(placed -> placed.span().start() < old.start())
            .isEmpty()
        && before.text().length() > 0
        && Script.read(before).lines().isEmpty()
        && Script.read(after).lines().isEmpty();
  }

  private static Span lines(Text text, Span span) {
    return new Span(
        text.lineStart(text.position(span.start()).line()),
        text.line(text.position(span.end()).line()).end());
  }

  private static List<String> texts(List<Token> tokens) {
    return tokens.stream().map(Token::text).toList();
  }
}
