package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** At keywords all over the corpus, completion offers the one that stands there. */
class CorpusCompletionTest {
  private static final int POSITIONS = 2000;
  private static final int POSITIONS_IN_A_FILE = 20;
  private static final int LONGEST_FILE = 30_000;

  /**
   * Strings, comments, names and labels are matched only to be passed over. Widths are no keywords.
   */
  private static final Pattern TOKEN =
      Pattern.compile(
          "c?\"[^\"]*\"|;.*|[%@!#$^][-\\w$.]+|[-\\w$.]+:|-?\\d[\\w.+-]*|[us]0x\\w+|i\\d+\\b|([A-Za-z_]\\w*)");

  @Test
  void theKeywordThatFollowsIsOffered() {
    var files = new ArrayList<>(Corpus.all());
    var random = new Random(22);
    Collections.shuffle(files, random);
    int asked = 0;
    int items = 0;
    var missed = new ArrayList<String>();
    try (var editor = new Editor(Map.of("llvm", "bundled", "passes", "none"))) {
      for (var next = files.iterator(); asked < POSITIONS; ) {
        var entry = next.next();
        if (!entry.valid("22") || entry.text().length() > LONGEST_FILE) {
          continue;
        }
        // With an error at its end no tool runs on it.
        var text = entry.text().replace("RUN:", "OFF:") + "\n@broken =\n";
        var keywords =
            new ArrayList<>(
                TOKEN.matcher(text).results().filter(token -> token.group(1) != null).toList());
        Collections.shuffle(keywords, random);
        var buffer = editor.open(text);
        for (var keyword : keywords.subList(0, Math.min(keywords.size(), POSITIONS_IN_A_FILE))) {
          // Every other line is one that is being typed, and ends at the cursor.
          int end = asked % 2 == 0 ? keyword.start() : text.indexOf('\n', keyword.start());
          buffer.edit(keyword.start(), end, "");
          var offered =
              buffer
                  .request("completion", "position", buffer.position(keyword.start()))
                  .path("items");
          buffer.edit(keyword.start(), keyword.start(), text.substring(keyword.start(), end));
          asked++;
          items += offered.size();
          if (offered
              .valueStream()
              .noneMatch(
                  item -> item.path("label").asText().split(" ")[0].equals(keyword.group()))) {
            int start = Math.max(text.lastIndexOf('\n', keyword.start()) + 1, keyword.start() - 50);
            missed.add(text.substring(start, keyword.start()) + "‸" + keyword.group());
          }
        }
        buffer.close();
      }
    }
    System.out.printf(
        "Completion: %d of %d keywords are offered, among %d items on average%n",
        asked - missed.size(), asked, items / asked);
    missed.forEach(System.out::println);
    assertThat(missed).hasSizeLessThan(asked / 50);
    // Offering every word everywhere would pass too.
    assertThat(items / asked).isLessThan(60);
  }
}
