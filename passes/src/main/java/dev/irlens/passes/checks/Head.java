package dev.irlens.passes.checks;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Section;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A comment that starts as a directive does, whether or not it is one.
 *
 * @param word its first, such as {@code CHECK-NEXT}
 * @param after the rest of the comment
 * @param start the offset of the word
 * @param comment where the whole comment is
 */
record Head(String word, String after, int start, Span comment) {
  /** Without a colon only a word in capitals counts, which leaves out prose. */
  private static final Pattern START =
      Pattern.compile("[;#/\\s]++(\\w[\\w-]*+(?=[:{])|[A-Z][A-Z\\d][\\w-]*+)");

  /** Those of one section, by their word. */
  static final Memo<Map<String, List<Head>>> BY_WORD = Memo.of(Head::find);

  Span span() {
    return new Span(start, start + word.length());
  }

  Head shift(int delta) {
    return new Head(word, after, start + delta, comment.shift(delta));
  }

  static Optional<Head> of(Token comment) {
    var found = START.matcher(comment.text());
    if (!comment.text().startsWith(";") || !found.lookingAt()) {
      return Optional.empty();
    }
    var after = comment.text().substring(found.end());
    return Optional.of(
        new Head(found.group(1), after, comment.start() + found.start(1), comment.span()));
  }

  private static Optional<Map<String, List<Head>>> find(Section section) {
    var heads = new LinkedHashMap<String, List<Head>>();
    for (var token : Lexer.tokensAndComments(section.text())) {
      if (token.kind() == Token.Kind.COMMENT) {
        of(token)
            .ifPresent(
                head -> heads.computeIfAbsent(head.word, none -> new ArrayList<>()).add(head));
      }
    }
    return heads.isEmpty() ? Optional.empty() : Optional.of(heads);
  }
}
