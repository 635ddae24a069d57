package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tools, editors and messages that misbehave. The server goes on, and leaves nothing behind. */
class FaultTest {
  private static final String FUNCTION = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
  private static final String HANG = "exec sleep 600";

  @TempDir Path tools;
  @TempDir Path temporary;

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        HANG + " ¦ timeout ¦ did not finish",
        "kill -SEGV $$ ¦ codegen-error ¦ SIGSEGV",
        "kill -9 $$ ¦ toolchain ¦ ended from outside, by SIGKILL",
        "exec yes ¦ limit ¦ printed more",
        "exec tail /dev/zero ¦ limit ¦ more memory"
      })
  void aToolThatMisbehavesGivesOneMessage(String behaviour, String code, String message)
      throws IOException {
    var toolchain = FakeToolchain.create(tools, behaviour);
    try (var editor = start(toolchain, code.equals("timeout") ? 1 : 60, temporary)) {
      assertThat(editor.open(FUNCTION).settled())
          .singleElement()
          .asString()
          .contains(code, message);
    }
    assertClean(toolchain);
  }

  @Test
  void anUnwritableTemporaryFolderIsNamed() {
    var missing = temporary.resolve("missing");
    try (var editor = start(FakeToolchain.create(tools, ""), 60, missing)) {
      assertThat(editor.open(Run.example("dead-code.ll")).settled().toString())
          .contains("dead-alloca", missing.toString(), "TMPDIR");
    }
  }

  @Test
  void malformedRequestsAndFailingFeaturesTakeNothingDown() {
    try (var editor = new Editor(Map.of())) {
      var buffer = editor.open(FUNCTION);
      editor.send("{ not json");
      editor.tell(
          "textDocument/didChange",
          Map.of("textDocument", Map.of("uri", "untitled:never"), "contentChanges", List.of()));
      var failing =
          List.of(
              editor.ask("textDocument/hover", buffer.params()),
              editor.ask("textDocument/hover", Map.of("position", "here")),
              editor.ask("no/such", Map.of()),
              editor.ask(
                  "workspace/executeCommand",
                  Map.of("command", "irlens.compile", "arguments", List.of(7))),
              editor.ask(
                  "workspace/executeCommand", buffer.commandParams("compile", "target", "gfx1")));
      assertThat(failing).allMatch(response -> Editor.await(response).has("error"));
      assertThat(buffer.request("hover", "position", Map.of("line", 99, "character", -4)).isNull())
          .isTrue();
      assertThat(buffer.hover("%x")).contains("i32");
    }
  }

  @Test
  void fiftyFilesSettleAfterAStormOfEdits() {
    var random = new Random(9);
    try (var editor = new Editor(Map.of("passes", "none"))) {
      var buffers = IntStream.range(0, 50).mapToObj(i -> editor.open(FUNCTION)).toList();
      for (int i = 0; i < 1000; i++) {
        buffers.get(random.nextInt(50)).replace("  ret", "  %v" + i + " = add i32 %x, 1\n  ret");
      }
      buffers.forEach(
          buffer -> assertThat(buffer.settled()).hasSize(buffer.text().split("add").length - 1));
    }
  }

  @Test
  void editingOrClosingEndsTheRunningToolAndReopeningStartsAfresh() throws IOException {
    var toolchain =
        FakeToolchain.create(
            tools, "case $input in *slow*) echo $$ > '" + tools + "/hanging'; " + HANG + ";; esac");
    try (var editor = start(toolchain, 600, temporary)) {
      for (Consumer<Buffer> ending :
          List.<Consumer<Buffer>>of(buffer -> buffer.replace("@slow", "@f"), Buffer::close)) {
        Files.deleteIfExists(tools.resolve("hanging"));
        var buffer = editor.open("untitled:a", FUNCTION.replace("@f", "@slow"));
        Editor.eventually("llc hangs", () -> tools.resolve("hanging").toFile().length() > 0);
        var hanging =
            ProcessHandle.of(Long.parseLong(Run.read(tools.resolve("hanging")).strip()))
                .orElseThrow();
        ending.accept(buffer);
        Editor.await(hanging.onExit());
      }
      assertThat(editor.open("untitled:a", Run.read(Run.example("dead-code.ll"))).settledCodes())
          .containsExactly("dead-alloca", "dead-instruction");
    }
    assertClean(toolchain);
  }

  @ParameterizedTest
  @ValueSource(strings = {"editor", "term", "kill"})
  void nothingOutlivesTheEditorOrTheServer(String way) throws IOException {
    Needs.file("/usr/bin/setpriv");
    var toolchain = FakeToolchain.create(tools, HANG);
    var editor = start(toolchain, 600, temporary);
    editor.open(FUNCTION);
    Editor.eventually("llc hangs", () -> toolchain.compilations() > 0);
    switch (way) {
      case "editor" -> editor.process.getOutputStream().close();
      case "term" -> editor.process.toHandle().destroy();
      default -> editor.process.toHandle().destroyForcibly();
    }
    Editor.await(editor.process.onExit());
    if (way.equals("kill")) {
      // A killed server cannot clear up, so the next one does.
      try (var next = start(toolchain, 600, temporary)) {
        Editor.eventually(
            "the folders are swept",
            () -> next.process.isAlive() && temporary.toFile().list().length == 0);
      }
    }
    assertClean(toolchain);
  }

  @Test
  void aWorkspaceCostsNothingUntilAFileIsOpened(@TempDir Path workspace) {
    var toolchain = FakeToolchain.create(tools, "");
    IntStream.range(0, 40_000)
        .forEach(i -> Run.write(workspace.resolve(i % 200 + "/" + i + ".ll"), FUNCTION));
    // Reading this one would block for ever.
    Run.of("mkfifo", workspace.resolve("trap.ll")).ok();
    try (var editor = new Editor(Editor.server(), toolchain.settings(), List.of(workspace))) {
      assertThat(editor.request("workspace/symbol", Map.of("query", ""))).isEmpty();
      assertThat(toolchain.hasRun()).isFalse();
      editor.open(workspace.resolve("7/7.ll")).settled();
      assertThat(toolchain.compilations()).isEqualTo(1);
    }
  }

  private static Editor start(FakeToolchain toolchain, int timeoutSeconds, Path temporary) {
    var server = Editor.server();
    server
        .environment()
        .putAll(
            Map.of(
                "TMPDIR",
                temporary.toString(),
                "IRLENS_JAVA_OPTS",
                "-Xmx256m -Dirlens.toolMemory=300000000"));
    var settings = new HashMap<>(toolchain.settings());
    settings.put("timeoutSeconds", timeoutSeconds);
    return new Editor(server, settings, List.of());
  }

  private void assertClean(FakeToolchain toolchain) {
    Editor.eventually("all tools end", () -> !toolchain.anyAlive());
    assertThat(temporary).isEmptyDirectory();
  }
}
