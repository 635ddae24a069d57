package dev.irlens.eclipse.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.eclipse.jface.text.Document;
import org.eclipse.jface.text.Region;
import org.junit.jupiter.api.Test;

class ToggleCommentTest {
  private static String toggled(String before, int length) {
    var text = new Document(before);
    Edits.apply(text, ToggleComment.edits(text, new Region(0, length), ";"));
    return text.get();
  }

  @Test
  void signsLineUpAndBlankLinesStayBlank() {
    assertThat(toggled("  a\r\n\r\n    ; b", 14)).isEqualTo("  ; a\r\n\r\n  ;   ; b");
  }

  @Test
  void machineIrHasTheSignOfYamlOutsideItsBodies() {
    var text = "# RUN: llc\n---\nstack:\n  - { id: 0 }\nbody: |\n  bb.0:\n...\n";
    assertThat(Stream.of("RUN", "- {", "body", "bb.0", "..."))
        .map(
            place ->
                ToggleComment.signInMir(new Document(text), new Region(text.indexOf(place), 0)))
        .containsExactly("#", "#", "#", ";", "#");
  }

  @Test
  void commentsLoseOneSign() {
    assertThat(toggled("; a\n  ;; b", 10)).isEqualTo("a\n  ; b");
  }

  @Test
  void aSelectionThatEndsAtTheStartOfALineLeavesThatLine() {
    assertThat(toggled("a\nb", 2)).isEqualTo("; a\nb");
  }
}
