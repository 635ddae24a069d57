package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Answers fit what the editor says that it can take, and bad requests get their code. */
class CapabilitiesTest {
  private static final String FUNCTION =
      "define i32 @f_1(i32 %x) {\nentry:\n  %sum = add i32 %x, %y\n  ret i32 %sum\n}\n";

  @Test
  void aPlainEditorGetsPlainTextFlatSymbolsAndVersions() {
    var text =
        Map.of(
            "hover", Map.of("contentFormat", List.of("plaintext")),
            "completion", Map.of(),
            "documentSymbol", Map.of());
    var workspace = Map.of("workspaceEdit", Map.of("documentChanges", true));
    try (var editor =
        new Editor(Editor.server())
            .initialize(Map.of(), Map.of("textDocument", text, "workspace", workspace))) {
      var buffer = editor.open(FUNCTION).replace("%y", "%xx");
      var hover = buffer.at("hover", "add").path("contents");
      assertThat(hover.path("kind").asText()).isEqualTo("plaintext");
      assertThat(hover.path("value").asText())
          .contains("The sum of two", "Reference: https://")
          .doesNotContain("`", "](", "\\");
      assertThat(buffer.at("hover", "@f_1").at("/contents/value").asText())
          .contains("@f_1(i32 %x)")
          .doesNotContain("```");
      assertThat(buffer.at("completion", "%sum = ‸").at("/items/0/documentation").isTextual())
          .isTrue();

      var symbols = buffer.request("documentSymbol");
      assertThat(symbols).allMatch(symbol -> symbol.has("location") && !symbol.has("children"));
      assertThat(symbols.at("/1/containerName").asText()).isEqualTo("@f_1");

      var fix = buffer.actions(buffer.position(buffer.offset("%xx"))).get(0).path("edit");
      for (var edit : List.of(buffer.at("rename", "%sum", "newName", "total"), fix)) {
        assertThat(edit.has("changes") && !edit.path("changes").isEmpty()).isFalse();
        assertThat(edit.at("/documentChanges/0/textDocument/version").asInt())
            .isEqualTo(buffer.version());
        assertThat(edit.at("/documentChanges/0/edits")).isNotEmpty();
      }
    }
  }

  @Test
  void anEditorWithoutAPluginReachesEachTextByAnAction() {
    var opens =
        Map.of(
            "window",
            Map.of("showDocument", Map.of("support", true)),
            "textDocument",
            Map.of("codeLens", Map.of()));
    try (var editor = new Editor(Editor.server()).initialize(Map.of(), opens)) {
      var buffer = editor.open(Run.example("spill.ll"));
      buffer.settled();
      var expected =
          Map.of(
              "Show the optimised IR", "define amdgpu_kernel",
              "Show what the pipeline changed", "+++ output",
              "Show the timeline of passes", "Greedy Register Allocator",
              "Show what each pass changed", "+++ after Greedy",
              "Show the history of this instruction", "It survives",
              "Show the assembly", "Folded Spill",
              "Show the machine IR", "body:",
              "Show the register pressure", "line 10",
              "Try each change that may help", "amdgpu-flat-work-group-size",
              "Compare with the saved text", "No figure differs");
      var shown = new HashMap<String, String>();
      for (var action : buffer.actions(buffer.position(buffer.offset("%row =")))) {
        if (action.path("kind").asText().equals("source")
            && expected.containsKey(action.path("title").asText())) {
          editor.request("workspace/executeCommand", action.path("command"));
          var last =
              editor.asked.stream()
                  .filter(each -> each.path("method").asText().equals("window/showDocument"))
                  .reduce((earlier, later) -> later)
                  .orElseThrow();
          shown.put(
              action.path("title").asText(),
              Run.read(Path.of(URI.create(last.at("/params/uri").asText()))));
        }
      }
      expected.forEach((title, text) -> assertThat(shown.get(title)).as(title).contains(text));
    }
  }

  @Test
  void aSettingNamesItsSource(@TempDir Path folder) {
    Run.write(folder.resolve("irlens.json"), "{\"llvm\": \"bundled\", \"passes\": \"sroa\"}");
    var file = Run.write(folder.resolve("a.ll"), "; RUN: opt -S -passes=gvn %s\n");
    try (var editor = new Editor(Map.of("trusted", true, "llvm", "auto", "target", "gfx90a"))) {
      var settings = editor.open(file).command("settings");
      assertThat(
              Stream.of("llvm", "passes", "target")
                  .map(
                      key ->
                          settings.at("/" + key + "/value").asText()
                              + " "
                              + settings.at("/" + key + "/from").asText()))
          .containsExactly("bundled irlens.json", "gvn run-lines", "gfx90a editor");
    }
  }

  @Test
  void aClonesLensOpensAtTheClone() {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open(Run.COROUTINE);
      buffer.settled();
      var lens =
          buffer
              .request("codeLens")
              .valueStream()
              .map(each -> each.path("command"))
              .filter(each -> each.path("title").asText().contains(".resume"))
              .findFirst()
              .orElseThrow();
      var listing = editor.request("workspace/executeCommand", lens);
      assertThat(listing.path("text").asText().lines().toList().get(listing.path("line").asInt()))
          .endsWith(".resume");
    }
  }

  @Test
  void settingsAreAskedForAtTheStart() {
    try (var editor = new Editor(Editor.server())) {
      editor.answers.put("workspace/configuration", "\"result\":[{\"target\":\"riscv64\"}]");
      editor.initialize(Map.of(), Map.of("workspace", Map.of("configuration", true)));
      var buffer = editor.open("define void @f() {\n  ret void\n}\n");
      Editor.eventually(
          "they are used", () -> String.join("", buffer.lenses()).startsWith("riscv64"));
    }
  }

  @Test
  void badParametersAreAnsweredWithTheirCode() {
    try (var editor = new Editor(Map.of())) {
      var document = editor.open(FUNCTION).params().get("textDocument");
      var position = Map.of("line", 0, "character", 0);
      var bad =
          List.of(
              Map.entry("textDocument/hover", Map.of("textDocument", document)),
              Map.entry("textDocument/hover", Map.of("position", position)),
              Map.entry(
                  "textDocument/hover", Map.of("textDocument", Map.of(), "position", position)),
              Map.entry("textDocument/hover", Map.of("textDocument", document, "position", "here")),
              Map.entry(
                  "textDocument/rename", Map.of("textDocument", document, "position", position)),
              Map.entry("textDocument/inlayHint", Map.of("textDocument", document)),
              Map.entry("workspace/executeCommand", Map.of()),
              Map.entry("workspace/symbol", Map.of()));
      for (var request : bad) {
        var answer = Editor.await(editor.ask(request.getKey(), request.getValue()));
        assertThat(answer.at("/error/code").asInt())
            .as("%s: %s", request, answer)
            .isEqualTo(-32602);
      }
    }
  }
}
