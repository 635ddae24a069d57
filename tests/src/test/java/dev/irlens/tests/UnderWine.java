package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows is to give what Linux gives with the same LLVM. Only bin/test-windows runs this. */
class UnderWine {
  private static final Path FIXTURES = Run.ROOT.resolve("vscode-extension/test/fixtures");

  @TempDir static Path folder;
  private static Wine wine;

  @BeforeAll
  static void install() throws IOException {
    wine = Wine.in(folder.resolve("a user"));
    for (var name : List.of("spill", "dead-code", "pass-crash", "portable")) {
      Files.copy(Run.example(name + ".ll"), wine.files().resolve(name + ".ll"));
    }
    Files.copy(Run.COROUTINE, wine.files().resolve("coroutine.ll"));
    for (var name : List.of("with-source.ll", "inlined.ll", "shared-slot.ll", "machine.mir")) {
      Files.copy(FIXTURES.resolve(name), wine.files().resolve(name));
    }
    for (var name : List.of("verifier-two-functions.ll", "amdgpu-machine-verifier.ll")) {
      Files.copy(Run.RESOURCES.resolve("cases/" + name), wine.files().resolve(name));
    }
    Run.write(
        wine.files().resolve("crlf.ll"), Run.read(Run.example("spill.ll")).replace("\n", "\r\n"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "check --show all crlf.ll amdgpu-machine-verifier.ll machine.mir",
        "check --target x86_64-linux-gnu dead-code.ll pass-crash.ll verifier-two-functions.ll",
        "frames --target x86_64-linux-gnu coroutine.ll with-source.ll shared-slot.ll",
        "resources --target gfx90a,x86_64-linux-gnu,aarch64-linux-gnu portable.ll",
        "compile spill.ll",
        "compile --emit ir --target x86_64-linux-gnu coroutine.ll",
        "pressure spill.ll",
        "what-if spill.ll",
        "passes --target x86_64-linux-gnu dead-code.ll",
        "compare --base-target gfx90a spill.ll",
        "remarks --target x86_64-linux-gnu inlined.ll"
      })
  void aCommandPrintsWhatItPrintsOnLinux(String command) {
    var arguments = Run.words(command.split(" "), "--llvm", "bundled");
    var linux = Run.of(Launcher.irlens(arguments).directory(wine.files().toFile()), "");
    var windows = Run.of(wine.irlens(arguments), "");
    assertThat(linux.out()).as(linux.err()).isNotEmpty();
    assertThat(windows.out()).as(windows.err()).isEqualToNormalizingNewlines(linux.out());
    assertThat(windows.status()).isEqualTo(linux.status());
  }

  @Test
  void reducingSaysThatWineLacksItsSockets() {
    var refused = Run.of(wine.irlens("reduce", "pass-crash.ll"), "");
    assertThat(refused.err()).startsWith("irlens: Reducing needs Unix domain sockets");
    assertThat(refused.status()).isEqualTo(1);
  }

  @Test
  void runLinesTakeTheNullDeviceAndQuotedWords() {
    Run.write(
        wine.files().resolve("a test.ll"),
        """
        ; RUN: llc -mtriple=x86_64 < %s -o /dev/null
        ; RUN: opt -passes='function(sroa<modify-cfg>)' -S %s -o %t && grep 'ret i32 7' %t
        ; RUN: llc -mtriple=x86_64 %s -o - 2> /dev/null | grep 'no such text'
        define i32 @f() {
          %p = alloca i32
          store i32 7, ptr %p
          %v = load i32, ptr %p
          ret i32 %v
        }
        """);
    var share = Wine.SHARE.replace('/', '\\') + "\\a test.ll";
    var report = Run.of(wine.irlens("check", "--trust", "--format", "json", share), "").json();
    assertThat(report.at("/files/0/runLines").findValuesAsText("status"))
        .as(report.toPrettyString())
        .containsExactly("pass", "pass", "fail");
  }

  @Test
  void theServerKnowsFilesOnADriveAndOnAShare() {
    Run.write(wine.files().resolve("gpu/irlens.json"), "{\"target\": \"gfx1100\"}");
    var drive = "file:///z%3A" + wine.files().toUri().getRawPath();
    try (var editor = new Editor(wine.irlens("lsp"), Map.of(), List.of())) {
      var kernel = Run.read(Run.example("portable.ll")).replaceFirst("; irlens:.*", "");
      for (var start : List.of(drive, "file:" + Wine.SHARE + "/")) {
        var buffer = editor.open(start + "gpu/new.ll", kernel);
        buffer.settled();
        assertThat(buffer.lenses()).isNotEmpty().allMatch(lens -> lens.startsWith("gfx1100: "));
      }

      var shared = "file:" + Wine.SHARE + "/with-source";
      var described = editor.open(shared + ".ll", Run.read(FIXTURES.resolve("with-source.ll")));
      assertThat(described.hover("%2 = alloca")).contains(shared + ".cpp#L3");

      var edited = editor.open(drive + "spill.ll", Run.read(Run.example("spill.ll")));
      assertThat(edited.settledCodes()).contains("spill");
      assertThat(edited.replace("@copy_rows(", "@renamed(").settledCodes()).contains("spill");
      var compiled = edited.command("compile");
      assertThat(compiled.path("text").asText()).contains("renamed:");
      assertThat(compiled.path("spillLines")).isNotEmpty();
      Run.write(wine.files().resolve("pasted.cmd"), "@" + compiled.path("command").asText());
      assertThat(Run.of(wine.cmd("pasted.cmd"), "").ok().out())
          .isEqualToNormalizingNewlines(compiled.path("text").asText());
    }
  }
}
