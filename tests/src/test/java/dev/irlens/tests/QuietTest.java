package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is left out of lists is still there for whoever asks. */
class QuietTest {
  private static final String DEAD =
      """
      define void @f() {
        %a = alloca i8
        %b = alloca i8
        %x = add i8 1, 2
        ret void
      }
      define void @g() {
        %c = alloca i8
        ret void
      }
      """;

  @TempDir Path folder;

  @Test
  void aKernelThatSpillsIsOneFindingAndJsonKeepsItsValues() {
    var file = Workloads.get("gemm-amdgcn.ll");
    var text = Run.irlens("check", "--llvm", "22", file).ok().out();
    var report = Run.check("--llvm", "22", file);
    var values = Run.coded(report, "spilled-value");
    assertThat(SourceNamesTest.findings(text)).isBetween(2L, 8L);
    assertThat(text.lines().findFirst().orElseThrow()).contains("warning: @gemm_spills spills");
    assertThat(text)
        .containsPattern("Spilled: \\d{3} values of the loop %")
        .contains(
            "\n"
                + (values.size() + Run.coded(report, "occupancy").size())
                + " findings are not shown");
    assertThat(values).hasSizeGreaterThan(300).allMatch(each -> each.path("quiet").asBoolean());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                          | ''                              | 0 | %a %c %x   | 1",
        "''                          | --show all                      | 0 | %a %b %c %x | 0",
        "'; RUN: opt %s'             | ''                              | 0 | ''         | 4",
        "'source_filename = \"a.c\"' | ''                              | 0 | ''         | 4",
        "'; RUN: opt %s'             | --fail-on dead-alloca           | 1 | %a %b %c   | 1",
        "'; RUN: opt %s'             | --severity dead-instruction=error | 1 | %x       | 3",
        "''                          | --severity dead-alloca=off --fail-on warning | 0 | %x | 0",
        "'; irlens: ignore=dead-alloca, spill' | --fail-on warning     | 0 | %x         | 0"
      })
  void theTerminalGetsWhatMattersAndCountsTheRest(
      String heading, String flags, int status, String printed, int leftOut) {
    var file = Run.write(folder.resolve("a.ll"), heading + "\n" + DEAD);
    var run =
        Run.irlens(
            "check",
            "--stage",
            "model",
            flags.isEmpty() ? List.of() : List.of(flags.split(" ")),
            file);
    var names =
        Pattern.compile(": (%\\w) is").matcher(run.out()).results().map(found -> found.group(1));
    assertThat(run.status() + " " + names.collect(joining(" "))).isEqualTo(status + " " + printed);
    assertThat(run.out().contains("not shown")).isEqualTo(leftOut > 0);
    assertThat(run.out()).contains(leftOut > 0 ? leftOut + " finding" : "");
  }

  @Test
  void aQuietFindingIsAFadedHintWithItsFixAndEachIgnoreCommentCoversItsScope() {
    try (var editor = new Editor(Map.of())) {
      var buffer = editor.open(DEAD);
      var all = buffer.settled();
      assertThat(all.stream().map(each -> each.path("severity") + "" + each.path("tags")))
          .containsExactly("2[1]", "4[1]", "4[1]", "2[1]");
      assertThat(all.get(0).path("message").asText())
          .endsWith("The function has 1 more dead alloca.");
      assertThat(buffer.fixed("%b =", "Delete")).doesNotContain("%b");

      Function<String, List<Integer>> lines =
          text ->
              buffer.become(text).settled().stream()
                  .map(each -> each.at("/range/start/line").asInt())
                  .toList();
      var onLine = buffer.fixed("%c =", "Ignore dead-alloca on this line");
      var inFile = buffer.fixed("%c =", "Ignore dead-alloca in this file");
      assertThat(lines.apply(onLine)).containsExactly(1, 2, 3);
      assertThat(lines.apply(inFile)).containsExactly(4);
      assertThat(lines.apply(buffer.fixed("%x =", "Ignore dead-instruction in this file")))
          .isEmpty();
      assertThat(lines.apply(DEAD.replace("@f() {", "@f() { ; irlens: ignore=dead-alloca")))
          .containsExactly(3, 7);
      assertThat(buffer.become(DEAD + "; irlens: ignore=dead-aloca\n").settled().toString())
          .contains("no code 'dead-aloca'");

      // Ignoring the finding that speaks for a function must not hide the others with it.
      var rest =
          buffer
              .become(DEAD.replace("%a = alloca i8", "%a = alloca i8 ; irlens: ignore=dead-alloca"))
              .settled();
      assertThat(rest.get(0).path("severity") + rest.get(0).path("message").asText())
          .startsWith("2%b")
          .doesNotContain("more dead");
    }
  }

  @Test
  void anErrorThatStopsTheAnalysisCannotBeSilenced() {
    var broken = DEAD.replace("1, 2", "1, %y");
    var ignored = Run.write(folder.resolve("a.ll"), "; irlens: ignore=undefined\n" + broken);
    var plain = Run.write(folder.resolve("b.ll"), broken);
    for (var run :
        List.of(
            Run.irlens("check", ignored),
            Run.irlens("check", "--severity", "undefined=off", plain),
            Run.irlens("check", "--severity", "undefined=hint", plain))) {
      assertThat(run.status() + run.out())
          .startsWith("1")
          .containsPattern("error: .*\\[undefined]");
    }
  }

  @Test
  void anIgnoreCommentIsNeverPutWhereItWouldDoNothingOrHarm() {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var line = "; RUN: llc -mtriple=aarch64 -mcpu=bad < %s\n";
      var buffer = editor.open("; A test.\n" + line + DEAD);
      buffer.settled();
      assertThat(buffer.fixed("; RUN", "Ignore toolchain"))
          .contains(line, "; irlens: ignore=toolchain");
      assertThat(
              buffer
                  .become(DEAD.replace("  %c", "  ; irlens: ignore=dead-alloca\n  %c"))
                  .settled()
                  .toString())
          .contains("This ignores nothing here");
    }
  }

  @Test
  void theSettingsFileAndTheEditorSetSeverities() {
    Run.write(
        folder.resolve("irlens.json"),
        "{\"severity\": {\"dead-alloca\": \"information\"}, \"show\": \"all\"}");
    var file = Run.write(folder.resolve("a.ll"), DEAD);
    try (var editor =
        new Editor(Map.of("severity", Map.of("dead-alloca", "error", "dead-instruction", "off")))) {
      assertThat(editor.open(file).settled().stream().map(each -> each.path("severity").asInt()))
          .containsExactly(3, 3, 3);
    }
    for (var wrong : List.of("dead-aloca=off", "spill=loud")) {
      assertThat(Run.irlens("check", "--severity", wrong, file).status()).isEqualTo(2);
    }
  }

  @Test
  void theTestsOfTheCorpusGetNoAdvice() {
    var tests =
        Corpus.all().stream()
            .filter(
                entry ->
                    entry.text().matches("(?s)(.*\\n)?; ?RUN:.*")
                        && entry.text().contains(" alloca "))
            .toList();
    var files =
        Corpus.sample(tests, Corpus.stride() == 1 ? 1 : 12).stream().map(Corpus::file).toList();
    var advice = "\\[(dead-[\\w-]+|spill|spilled-value|coroutine-frame|stack-memory|stack-frame)]";
    var text = Run.irlens("check", "--llvm", "22", files).out();
    System.out.println(
        files.size() + " tests: " + text.lines().reduce((earlier, later) -> later).orElseThrow());
    assertThat(text)
        .doesNotContainPattern(advice)
        .containsPattern("\\d\\d+ findings are not shown");
  }
}
