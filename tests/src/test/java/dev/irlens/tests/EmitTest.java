package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Optimised IR and machine IR, against the plain tools. */
class EmitTest {
  private static final String TWO_RUNS =
      """
      ; RUN: opt -S -passes=instcombine < %s
      ; RUN: opt -passes=inline %s | opt -S -passes=globaldce
      define internal i32 @twice(i32 %0) {
        %2 = mul i32 %0, 2
        ret i32 %2
      }
      define i32 @f(ptr %0) {
        %2 = load i32, ptr %0 ; a comment
        %3 = add i32 %2, 0
        %4 = call i32 @twice(i32 %3)
        store i32 %4, ptr %0
        ret i32 %4
      }
      """;

  @TempDir Path folder;

  private static String plain(String input, String tool, String... flags) {
    return Run.of(new ProcessBuilder(Run.words(Needs.tool(tool + "-22"), flags)), input).ok().out();
  }

  private static String emitted(Path file, Object... flags) {
    return Run.irlens("compile", "--llvm", "22", flags, file).ok().out();
  }

  @Test
  void eachRunGivesTheTextOfThePlainTools() {
    var file = Run.write(folder.resolve("a.ll"), TWO_RUNS);
    var combined = plain(TWO_RUNS, "opt", "-S", "-passes=instcombine");
    assertThat(emitted(file, "--emit", "ir")).isEqualTo(combined);
    assertThat(emitted(file, "--emit", "ir", "--run", "passes=globaldce"))
        .isEqualTo(
            plain(
                plain(TWO_RUNS, "opt", "-S", "-passes=inline"), "opt", "-S", "-passes=globaldce"));

    var text =
        "; RUN: llc -mtriple=aarch64 < %s\n" + TWO_RUNS.substring(TWO_RUNS.indexOf("define"));
    assertThat(emitted(Run.write(file, text), "--emit", "mir"))
        .isEqualTo(plain(text, "llc", "-mtriple=aarch64", "-stop-after=finalize-isel"));
  }

  @Test
  void machineIrEndsWhereEachRunLineStops() {
    var text =
        """
        ; RUN: llc -mtriple=aarch64 -global-isel -stop-after=irtranslator < %s
        ; RUN: llc -mtriple=aarch64 -stop-before=aarch64-ldst-opt < %s
        """
            + TWO_RUNS.substring(TWO_RUNS.indexOf("define"));
    var file = Run.write(folder.resolve("a.ll"), text);
    assertThat(emitted(file, "--emit", "mir", "--trust"))
        .isEqualTo(
            plain(text, "llc", "-mtriple=aarch64", "-global-isel", "-stop-after=irtranslator"));
    assertThat(emitted(file, "--emit", "mir", "--run=-stop-before=aarch64-ldst-opt"))
        .isEqualTo(plain(text, "llc", "-mtriple=aarch64", "-stop-before=aarch64-ldst-opt"));
    assertThat(Run.irlens("compile", "--llvm", "22", "--emit", "mir", file).err())
        .contains("without -global-isel");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "opt -S -structurizecfg %s ¦ no -passes",
        "opt -S -load-pass-plugin=a.so -passes=mine %s ¦ not trusted",
        "opt -passes=sroa %s | opt -S -structurizecfg ¦ no -passes",
        "opt -S -passes=sroa %s | sed s/a/b/ | opt -passes=gvn ¦ through sed",
        "llc -start-after=codegenprepare < %s ¦ which passes of llc",
        "llc -stop-after=codegenprepare < %s ¦ a part of llc"
      })
  void theInputIsNotShownAsTheResultOfPassesThatDidNotRun(String line, String reason) {
    var file =
        Run.write(
            folder.resolve("a.ll"), "; RUN: " + line + "\ndefine void @f() {\n  ret void\n}\n");
    var refused = Run.irlens("compile", "--llvm", "bundled", "--emit", "ir", file);
    assertThat(refused.status()).isNotZero();
    assertThat(refused.out()).isEmpty();
    assertThat(refused.err()).contains(reason);
  }

  @Test
  void linesOfUnsavedTextAreLinkedThroughInliningAndSelection() {
    Needs.tool("opt-22");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(TWO_RUNS);
      buffer.replace("%0, 2", "%0, 6").settled();
      var inlined =
          buffer.command("compile", "emit", "ir", "run", "passes=globaldce", "diff", true);
      assertThat(sourceOf(inlined, ", 6")).isEqualTo(4);
      assertThat(sourceOf(inlined, "load")).isEqualTo(8);
      assertThat(sourceOf(inlined, "store")).isEqualTo(11);
      assertThat(inlined.path("input").asText()).isEqualTo(plain(buffer.text(), "opt", "-S"));
      assertThat(Run.of("sh", "-c", inlined.path("command").asText()).ok().out())
          .isEqualTo(inlined.path("text").asText());

      var machine = buffer.command("compile", "emit", "mir", "target", "aarch64");
      assertThat(sourceOf(machine, "= LDRWui")).isEqualTo(8);
      assertThat(sourceOf(machine, "STRWui")).isEqualTo(11);
    }
  }

  /** The line of IR, from 1, of the first line that has the text. */
  private static int sourceOf(JsonNode listing, String text) {
    var all = listing.path("text").asText();
    assertThat(all).contains(text);
    int line = (int) all.substring(0, all.indexOf(text)).chars().filter(c -> c == '\n').count();
    return listing.path("sourceLines").path(line).asInt();
  }
}
