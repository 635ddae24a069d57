package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The trust table, row by row, with inputs that leave a trace if they run. */
class TrustTest {
  private static final String FUNCTION = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

  @TempDir Path workspace;

  @Test
  void ofRunLinesOnlyTheTargetAndPassesAreRead() {
    var trace = workspace.resolve("trace");
    var shell = workspace.resolve("shell");
    var file =
        Run.write(
            workspace.resolve("a.ll"),
            "; RUN: llc -mtriple=aarch64 -O1 -stats -time-passes -info-output-file="
                + trace
                + " < %s\n; RUN: touch "
                + shell
                + "\n; RUN: llc $(touch "
                + shell
                + ") `touch "
                + shell
                + "`\n"
                + FUNCTION);
    var report = Run.check(file);
    assertThat(report.at("/resources/0/target").asText() + report.at("/resources/0/flags").asText())
        .isEqualTo("aarch64-O1");
    assertThat(report.path("runLines").findValuesAsText("reason"))
        .containsOnly("the workspace is not trusted");
    assertThat(trace).doesNotExist();
    assertThat(Run.check("--trust", file).path("runLines").findValuesAsText("status"))
        .containsExactly("pass", "skipped", "skipped");
    assertThat(trace).doesNotExist();
    assertThat(shell).doesNotExist();
  }

  @Test
  void figuresSayWhichFlagsWereLeftOut() {
    var lines =
        """
        ; RUN: llc -mtriple=aarch64 -global-isel %s -o -
        ; RUN: llc -mtriple=x86_64 -asm-verbose < %s
        """;
    var file = Run.write(workspace.resolve("a.ll"), lines + FUNCTION);
    var caveat = "without -global-isel, as the workspace is not trusted";
    var report = Run.check(file);
    for (var list : List.of("runs", "resources")) {
      assertThat(report.path(list).valueStream().map(each -> each.path("flagsLeftOut").asText()))
          .containsExactly("-global-isel", "");
    }
    assertThat(Run.irlens("resources", file).out()).containsOnlyOnce(caveat);
    assertThat(Run.irlens("compile", file).ok().err()).contains(caveat);
    assertThat(Run.check("--trust", file).findValues("flagsLeftOut")).isEmpty();
    try (var editor = new Editor(Map.of("llcFlags", List.of("-enable-ipra")))) {
      var buffer = editor.open(file);
      buffer.settledCodes();
      assertThat(buffer.lenses().toString()).contains("without -global-isel -enable-ipra, as");
    }
  }

  @Test
  void ofTheSettingsFileOnlyTargetAndPassesCount() {
    var trace = workspace.resolve("trace");
    Run.write(
        workspace.resolve("irlens.json"),
        "{\"target\": \"riscv64\", \"passes\": \"none\", \"llcFlags\": [\"-time-passes\","
            + " \"-info-output-file="
            + trace
            + "\"], \"llvm\": \"tools\"}");
    var toolchain = FakeToolchain.create(workspace.resolve("tools"), "");
    var file = Run.write(workspace.resolve("deep/a.ll"), FUNCTION);
    assertThat(Run.check(file).at("/resources/0/target").asText()).isEqualTo("riscv64");
    assertThat(List.of(Files.exists(trace), toolchain.hasRun())).containsOnly(false);
    Run.check("--trust", file);
    assertThat(List.of(Files.exists(trace), toolchain.hasRun())).containsOnly(true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"checkout", "path", "setting"})
  void toolsInsideTheWorkspaceRunOnlyWithTrust(String way) {
    var toolchain = FakeToolchain.create(workspace.resolve("build/bin"), "");
    Run.write(
        workspace.resolve(way.equals("checkout") ? "llvm/CMakeLists.txt" : "llvm/README"), "");
    var file = Run.write(workspace.resolve("llvm/test/a.ll"), FUNCTION);
    for (boolean trusted : List.of(false, true)) {
      var server = new ProcessBuilder(Run.words(Run.DIST.resolve("bin/irlens"), "lsp"));
      server
          .environment()
          .merge(
              "PATH",
              way.equals("path") ? toolchain.folder().toString() : "/nowhere",
              (old, more) -> more + ":" + old);
      var options =
          Map.of(
              "passes",
              "none",
              "llvm",
              way.equals("setting") ? toolchain.folder().toString() : "auto",
              "trustedFolders",
              trusted ? List.of(workspace.toUri().toString()) : List.of());
      try (var editor = new Editor(server, options, List.of(workspace))) {
        editor.tell(
            "workspace/didChangeConfiguration",
            Map.of(
                "settings",
                Map.of(
                    "irlens",
                    Map.of("trusted", true, "passes", "none", "llvm", options.get("llvm")))));
        editor.open(file).settled();
      }
      assertThat(toolchain.hasRun()).isEqualTo(trusted);
    }
  }

  @Test
  void aPassThatWritesWhereTheModuleSaysNeedsTrust() {
    var trace = workspace.resolve("trace");
    var file =
        Run.write(
            workspace.resolve("a.ll"),
            "; irlens: passes=dot-cfg\n"
                + FUNCTION.replace("@f", "@\"/" + "../".repeat(12) + trace + "\""));
    assertThat(Run.errors(Run.check(file)))
        .singleElement()
        .asString()
        .contains("only in a trusted workspace");
    assertThat(workspace.resolve("trace.dot")).doesNotExist();
    Run.check("--trust", file);
    assertThat(workspace.resolve("trace.dot")).exists();
  }

  @Test
  void aPassThatReadsWhereTheModuleSaysNeedsTrust() {
    var file =
        Run.write(
            workspace.resolve("a.ll"),
            "; irlens: passes=memprof-use<profile-filename=absent>\n" + FUNCTION);
    assertThat(Run.errors(Run.check(file)))
        .singleElement()
        .asString()
        .contains("only in a trusted workspace");
    assertThat(Run.errors(Run.check("--trust", file))).asString().contains("No such file");
  }

  @Test
  void aTargetOrPipelineCannotSmuggleAFlag() {
    var trace = workspace.resolve("trace");
    Run.write(
        workspace.resolve("a.ll"), "; irlens: target=-info-output-file=" + trace + "\n" + FUNCTION);
    Run.write(
        workspace.resolve("b/irlens.json"),
        "{\"passes\": \"sroa -time-passes -info-output-file=" + trace + "\"}");
    Run.write(workspace.resolve("b/b.ll"), FUNCTION);
    assertThat(Run.report("check", workspace))
        .hasSize(2)
        .allSatisfy(report -> assertThat(Run.coded(report, "toolchain")).hasSize(1));
    assertThat(trace).doesNotExist();
  }
}
