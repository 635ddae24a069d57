package dev.irlens.eclipse.editor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.eclipse.jface.text.Document;
import org.junit.jupiter.api.Test;

class TokenTest {
  private static final List<Token> TWO = List.of(new Token(0, 3, "a"), new Token(4, 8, "b"));

  @Test
  void positionsCountFromTheTokenBefore() {
    var data = List.of(0, 1, 2, 0, 0, 0, 3, 1, 1, 0, 1, 2, 99, 0, 0);
    assertThat(Token.decode(new Document(" ab c\r\n  de"), data, List.of("a", "b")))
        .containsExactly(new Token(1, 3, "a"), new Token(4, 5, "b"), new Token(9, 11, "a"));
  }

  @Test
  void typingGrowsItsTokenAndMovesTheRest() {
    assertThat(Token.moved(TWO, 3, 0, 2))
        .containsExactly(new Token(0, 5, "a"), new Token(6, 10, "b"));
  }

  @Test
  void tokensThatAnEditCutsAreDropped() {
    assertThat(Token.moved(TWO, 2, 3, 0)).isEmpty();
  }
}
