package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests of machine IR that are made from a module. */
class ExtractMirTest {
  private static final String MODULE =
      """
      ; irlens: target=x86-64
      define internal i32 @scale(i32 %x, i32 %by) noinline {
        %y = mul i32 %x, %by
        ret i32 %y
      }

      define i32 @caller(i32 %x) {
        %y = call i32 @scale(i32 %x, i32 1234)
        ret i32 %y
      }
      """;

  @TempDir Path folder;

  @Test
  void aPassOfTheListBecomesATestThatPasses() {
    Needs.tool("FileCheck");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(MODULE);
      var passes = buffer.command("passList", "function", "scale").path("passes");
      var step =
          passes
              .valueStream()
              .filter(each -> each.path("argument").asText().equals("twoaddressinstruction"))
              .findFirst()
              .orElseThrow();
      var text =
          buffer
              .command(
                  "extractMir",
                  "function",
                  "scale",
                  "pass",
                  step.path("argument"),
                  "instance",
                  step.path("instance"))
              .path("text")
              .asText();
      assertThat(text).contains("%1:gr32", "1234").doesNotContain("caller");

      assertThat(text).startsWith("# RUN: llc ").contains("-run-pass=twoaddressinstruction");
      var report = Run.check("--llvm", "22", "--trust", Run.write(folder.resolve("t.mir"), text));
      assertThat(report.path("runLines").findValuesAsText("status")).containsExactly("pass");
      assertThat(Run.errors(report)).isEmpty();
      var unknown = buffer.commandParams("extractMir", "function", "scale", "pass", "no-such");
      assertThat(
              Editor.await(editor.ask("workspace/executeCommand", unknown))
                  .at("/error/message")
                  .asText())
          .contains("cannot stop before no-such");

      // This target compiles a callee before the caller above it.
      var onGpu =
          editor.open(
              """
              ; irlens: target=gfx90a passes=none
              define i32 @caller() {
                %y = call i32 @callee()
                ret i32 %y
              }
              define internal i32 @callee() {
                ret i32 1
              }
              """);
      assertThat(
              onGpu
                  .command("extractMir", "function", "caller", "pass", "si-fold-operands")
                  .path("text")
                  .asText())
          .contains("-run-pass=si-fold-operands", "SI_CALL");
    }
  }

  @Test
  void anErrorOfTheMachineVerifierBecomesATestThatFailsTheSameWay() {
    Needs.tool("FileCheck");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(Run.RESOURCES.resolve("cases/amdgpu-machine-verifier.ll"));
      var error =
          buffer.settled().stream()
              .filter(each -> each.path("code").asText().equals("machine-verifier"))
              .findFirst()
              .orElseThrow();
      var offer =
          buffer.actions(error.at("/range/start")).stream()
              .filter(each -> each.path("title").asText().startsWith("Extract MIR"))
              .findFirst()
              .orElseThrow();
      var text =
          editor.request("workspace/executeCommand", offer.path("command")).path("text").asText();
      var file = Run.write(folder.resolve("t.mir"), text);
      assertThat(Run.errors(Run.check("--llvm", "22", file))).isEmpty();
      var flags =
          text.lines()
              .findFirst()
              .orElseThrow()
              .replaceFirst("# RUN: llc (.*?) %s.*", "$1")
              .split(" ");
      var complaint =
          error
              .path("message")
              .asText()
              .lines()
              .findFirst()
              .orElseThrow()
              .replaceFirst(".*': ", "");
      assertThat(Run.of("llc-22", flags, file).err())
          .contains("*** Bad machine code: " + complaint);
    }
  }
}
