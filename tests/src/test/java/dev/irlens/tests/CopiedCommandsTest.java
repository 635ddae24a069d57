package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A command that the editor hands over gives just what it shows, from any folder. */
class CopiedCommandsTest {
  @TempDir Path folder;
  @TempDir Path elsewhere;

  @ParameterizedTest
  @ValueSource(strings = {"auto", "bundled"})
  void theAssemblyOfSavedUnsavedUntitledAndRetargetedText(String llvm) {
    var text = Run.read(Run.example("dead-code.ll"));
    var file = Run.write(folder.resolve("it's a.ll"), text);
    try (var editor =
        new Editor(Map.of("llvm", llvm, "trusted", true, "llcFlags", List.of("-O0")))) {
      var saved = editor.open(file);
      assertThat(reproduces(saved)).contains("a.ll");
      reproduces(saved, "target", "gfx90a");
      reproduces(saved.replace("add i32", "sub i32"));
      reproduces(editor.open(text + "; '\"$(false) `false` \\ é\t!!\n; END_OF_MODULE\n"));
      reproduces(editor.open(text.replace("\n", "\r\n") + "; more\n".repeat(30_000)));
      reproduces(
          editor.open(text.replace("{\n", "\"target-cpu\"=\"znver3\" {\n")), "target", "sm_80");
    }
  }

  @Test
  void eachOfTwoCrashingFunctionsHasItsOwn() {
    Needs.tool("llc-22");
    var text =
        """
        target triple = "nvptx64-nvidia-cuda"
        define float @first(float %x) "target-cpu"="sm_80" {
          %r = call float @llvm.sin.f32(float %x)
          ret float %r
        }
        define float @second(float %x) "target-cpu"="sm_80" {
          %r = call float @llvm.cos.f32(float %x)
          ret float %r
        }
        """;
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      for (var buffer :
          List.of(editor.open(Run.write(folder.resolve("a.ll"), text)), editor.open(text))) {
        assertThat(buffer.settledCodes()).containsExactly("codegen-error", "codegen-error");
        for (var expected : Map.of("first", "fsin", "second", "fcos").entrySet()) {
          var shown =
              buffer.command("crashLog", "function", expected.getKey()).path("text").asText();
          var pasted =
              paste(
                  buffer
                      .command("crashCommand", "function", expected.getKey())
                      .path("text")
                      .asText());
          assertThat(pasted.status()).isNotZero();
          assertThat(complaint(pasted.err()))
              .contains(expected.getValue(), expected.getKey())
              .isEqualTo(complaint(shown));
        }
      }
    }
  }

  /** Without the addresses and the stack, which differ from run to run. */
  private static String complaint(String log) {
    return log.substring(0, log.indexOf("PLEASE")).replaceAll("0x\\p{XDigit}+", "");
  }

  private String reproduces(Buffer buffer, Object... arguments) {
    var result = buffer.command("compile", arguments);
    assertThat(paste(result.path("command").asText()).ok().out())
        .isEqualTo(result.path("text").asText())
        .isNotEmpty();
    return result.path("command").asText();
  }

  private Run paste(String command) {
    var shell = new ProcessBuilder("/bin/sh", "-c", command).directory(elsewhere.toFile());
    shell.environment().putAll(Map.of("PATH", "/nowhere", "LLVM_DISABLE_SYMBOLIZATION", "1"));
    return Run.of(shell, "");
  }
}
