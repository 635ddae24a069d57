package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** irlens against LLVM's own verdict on every file of the corpus. */
class ConformanceTest {
  private static final Pattern PARSE_ERROR = Pattern.compile(":(\\d+):\\d+: error:");

  /** Names, node kinds and longer words, which unlike numbers survive LLVM's printing. */
  private static final Pattern TELLING =
      Pattern.compile(
          "[@%$!][a-zA-Z_.\"][\\w.]*|!\\{|\\b(?!void|define|declare|label|align|distinct)[a-z_]{4,}\\b|\\b(?:br|ret|phi|add)\\b");

  @Test
  void rejectsJustWhatLlvmDoesAndOnTheRightLine() {
    var as = Needs.tool("llvm-as-22");
    var corpus = Corpus.all();
    var reports =
        Run.report(
            "check",
            "--stage",
            "verify",
            "--llvm",
            "22",
            corpus.stream().map(Corpus::file).toList());
    var misplaced = new ArrayList<Path>();
    int rejected = 0;
    for (int i = 0; i < corpus.size(); i++) {
      var entry = corpus.get(i);
      var errors = Run.errors(reports.get(i));
      assertThat(errors.isEmpty()).as("%s: %s", entry, errors).isEqualTo(entry.valid("22"));
      assertThat(errors)
          .noneMatch(error -> error.path("message").asText().contains("irlens failed"));
      if (!errors.isEmpty()) {
        rejected++;
        if (!isPlaced(
            entry,
            errors,
            Run.of(as, "-disable-output", entry.file())
                .err()
                .replace(entry.file().toString(), ""))) {
          misplaced.add(entry.file());
        }
      }
    }
    System.out.printf(
        "Conformance: %d files, %d rejected, %d of those placed otherwise: %s%n",
        corpus.size(), rejected, misplaced.size(), misplaced);
    assertThat(misplaced.size() * 20).isLessThanOrEqualTo(rejected);
  }

  /**
   * A parse error must be on LLVM's line. Each verifier error must be on a line of code that has a
   * word of what LLVM printed.
   */
  private static boolean isPlaced(Corpus entry, List<JsonNode> errors, String printed) {
    var parseError = PARSE_ERROR.matcher(printed);
    if (parseError.find()) {
      return errors.stream()
          .anyMatch(error -> error.path("line").asText().equals(parseError.group(1)));
    }
    var lines = entry.text().lines().toList();
    var words = TELLING.matcher(printed).results().map(MatchResult::group).toList();
    return errors.stream()
        .allMatch(
            error ->
                TELLING
                    .matcher(lines.get(error.path("line").asInt() - 1).replaceAll(";.*", ""))
                    .results()
                    .anyMatch(
                        word -> words.stream().anyMatch(other -> other.startsWith(word.group()))));
  }
}
