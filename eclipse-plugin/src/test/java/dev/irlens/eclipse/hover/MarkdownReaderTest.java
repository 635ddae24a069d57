package dev.irlens.eclipse.hover;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MarkdownReaderTest {
  private static RichText read(String markdown) {
    return MarkdownReader.read(new RichText(), markdown);
  }

  @Test
  void columnsLineUp() {
    var table =
        """
        | offset | type | value |
        | --: | :-- | :-- |
        | 0 | `ptr` | *resume* |
        | 1024 | `[256 x i8]` | `%buffer` |
        """;
    assertThat(read(table).text().lines())
        .containsExactly(
            "offset  type        value",
            "     0  ptr         resume",
            "  1024  [256 x i8]  %buffer");
  }

  @Test
  void aLongCellDoesNotHideTheColumnAfterIt() {
    var text = read("| a | b |\n|---|---|\n| " + "x".repeat(120) + " | end |").text();
    assertThat(text).endsWith("x…  end");
    assertThat(text.lines()).allMatch(line -> line.length() < 60);
  }

  @Test
  void markupInTheUsersTextStaysText() {
    assertThat(read("\\*a\\* <img src=x> `[b](c)`\n\n````llvm\n``` **d**\n````").text())
        .isEqualTo("*a* <img src=x> [b](c)\n\n``` **d**");
  }

  @Test
  void looksNest() {
    var bold = RichText.Look.PLAIN.withBold();
    assertThat(read("**a `b`** [c](https://llvm.org)").runs())
        .contains(
            new RichText.Run("a ", bold),
            new RichText.Run("b", bold.withCode()),
            new RichText.Run("c", RichText.Look.PLAIN.withLink("https://llvm.org")));
  }
}
