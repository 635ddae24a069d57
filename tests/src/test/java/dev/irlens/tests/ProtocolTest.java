package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What LSP asks of any server, and what real editors send. */
class ProtocolTest {
  private static final String FUNCTION = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
  private static final Map<String, ?> OPENS_DOCUMENTS =
      Map.of("window", Map.of("showDocument", Map.of("support", true)));
  @TempDir Path folder;

  @Test
  void requestsOutOfTurnAndUnknownOnesGetTheirCodes() {
    var editor = new Editor(Editor.server());
    ToIntFunction<String> code =
        method ->
            Editor.await(editor.ask(method, Map.of("query", "", "capabilities", Map.of())))
                .at("/error/code")
                .asInt();
    assertThat(
            Stream.of(
                    "workspace/symbol",
                    "initialize",
                    "initialize",
                    "workspace/symbol",
                    "textDocument/typeDefinition",
                    "$/unknown",
                    "shutdown",
                    "workspace/symbol")
                .mapToInt(code))
        .containsExactly(-32002, 0, -32600, 0, -32601, -32601, 0, -32600);
    editor.tell("exit", Map.of());
    assertThat(Editor.await(editor.process.onExit()).exitValue()).isZero();
  }

  @Test
  void theServerEndsWithTheProcessThatItWasToldOf() throws IOException {
    var parent = new ProcessBuilder("sleep", "600").start();
    var editor =
        new Editor(Editor.server()).initialize(Map.of("processId", parent.pid()), Map.of());
    assertThat(editor.open(FUNCTION).hover("%x")).contains("i32");
    parent.destroy();
    assertThat(Editor.await(editor.process.onExit()).exitValue()).isEqualTo(1);
  }

  @Test
  void onlyItsOwnSettingsChangeThem() {
    try (var editor =
        new Editor(Editor.server())
            .initialize(
                Map.of("initializationOptions", Map.of("target", "gfx90a")),
                Map.of("workspace", Map.of("configuration", true)))) {
      Function<Map<String, ?>, Supplier<String>> after =
          settings -> {
            editor.tell("workspace/didChangeConfiguration", Map.of("settings", settings));
            return () -> {
              var buffer = editor.open(FUNCTION);
              buffer.settled();
              return String.join("", buffer.lenses());
            };
          };
      editor.answers.put("workspace/configuration", "\"result\":[null]");
      assertThat(after.apply(Map.of("Lua", Map.of())).get()).startsWith("gfx90a");
      assertThat(after.apply(Map.of("irlens", Map.of("target", "aarch64"))).get())
          .startsWith("aarch64");
      editor.answers.put("workspace/configuration", "\"result\":[{\"target\":\"riscv64\"}]");
      var pulled = after.apply(Map.of());
      Editor.eventually("the settings are asked for", () -> pulled.get().startsWith("riscv64"));
    }
  }

  @Test
  void aPathMayHaveCharactersThatTheEditorDidNotEscape() {
    Run.write(folder.resolve("a [1]^/irlens.json"), "{\"target\": \"gfx90a\"}");
    try (var editor = new Editor(Map.of())) {
      var buffer = editor.open("file://" + folder.resolve("a [1]^/x.ll"), FUNCTION);
      buffer.settled();
      assertThat(buffer.lenses()).singleElement().asString().startsWith("gfx90a");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"helix", "another"})
  void anEditorWithoutLensesGetsThemAsActions(String name) {
    try (var editor =
        new Editor(Editor.server())
            .initialize(
                Map.of("clientInfo", Map.of("name", name)),
                name.equals("helix") ? Map.of() : OPENS_DOCUMENTS)) {
      var buffer = editor.open(FUNCTION);
      buffer.settled();
      var command =
          buffer.actions(buffer.position(buffer.offset("ret"))).stream()
              .map(action -> action.path("command"))
              .filter(each -> each.path("command").asText().equals("irlens.compile"))
              .findFirst()
              .orElseThrow();
      editor.request("workspace/executeCommand", command);
      buffer.command("graph", "function", "f", "show", true);
      assertThat(
              editor.asked.stream()
                  .map(
                      request -> Run.read(Path.of(URI.create(request.at("/params/uri").asText())))))
          .satisfiesExactly(
              assembly -> assertThat(assembly).contains("Begin function f"),
              graph -> assertThat(graph).contains("\"nodes\""));
    }
  }

  @Test
  void aWordIsExplainedAsWhatItIsWhereItStands() {
    try (var editor = new Editor(Map.of())) {
      var buffer =
          editor.open(
              """
          declare noalias ptr @g(ptr readonly nofree) readonly nofree section "cold"
          declare i1 @llvm.coro.suspend.retcon.i1(...)
          declare <2 x bfloat> @llvm.fabs.v2bf16(<2 x bfloat>)
          define void @f(ptr %p) "target-cpu"="x86-64" {
            %old = atomicrmw add ptr %p, i32 1 monotonic
            %r = call noalias ptr @g(ptr nonnull %p) cold
            ret void
          }
          """);
      Map.of(
              "ptr ‸readonly",
              "through the pointer",
              ") ‸readonly",
              "memory(read)",
              "‸nofree)",
              "what the pointer points to",
              "‸nofree section",
              "before the call",
              "@llvm.fabs",
              "sign bit",
              "\"‸target-cpu",
              "compiled for",
              "call ‸noalias",
              "malloc",
              "‸nonnull",
              "null pointer",
              ") ‸cold",
              "seldom")
          .forEach((place, words) -> assertThat(buffer.hover(place)).as(place).contains(words));
      assertThat(Stream.of("\"‸cold", "atomicrmw ‸add", "@llvm.coro").map(buffer::hover))
          .noneMatch(hover -> hover.contains("Reference"));
    }
  }
}
