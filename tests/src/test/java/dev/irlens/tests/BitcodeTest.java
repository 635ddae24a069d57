package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bitcode is analysed as its text. */
class BitcodeTest {
  @TempDir Path folder;

  private Path assembled(Path text, String name) {
    Run.of(Needs.tool("llvm-as-22"), text, "-o", folder.resolve(name)).ok();
    return folder.resolve(name);
  }

  @Test
  void itHasTheFiguresOfItsTextAndTheLinesOfItsDisassembly() {
    var text = Run.write(folder.resolve("a.ll"), Run.read(Run.example("spill.ll")));
    var bitcode = assembled(text, "b.bc");
    var reports = Run.report("check", "--llvm", "22", "--target", "gfx90a", "--bitcode", folder);
    assertThat(reports).hasSize(2);
    for (var field : List.of("resources", "spillSlots")) {
      var figures =
          reports.stream()
              .map(
                  each ->
                      each.path(field)
                          .toString()
                          .replaceAll("\"\\w*[lL]ines?\":(\\d+|\\[[\\d,]*])", ""))
              .toList();
      assertThat(figures.get(1)).hasSizeGreaterThan(100).isEqualTo(figures.get(0));
    }
    assertThat(reports.get(1).path("disassembly").asText())
        .contains("Lines refer to the disassembly by LLVM 22");
    var printed = Run.irlens("disassemble", "--llvm", "22", bitcode).ok().out().lines().toList();
    assertThat(printed.get(Run.coded(reports.get(1), "spill").get(0).path("line").asInt() - 1))
        .startsWith("define ");
    assertThat(Run.report("check", "--stage", "model", folder)).hasSize(1);
  }

  @Test
  void whatCannotBeReadIsNamed() throws IOException {
    var newer =
        assembled(
            Run.write(
                folder.resolve("a"),
                "define i64 @f(ptr %p) {\n  %a = ptrtoaddr ptr %p to i64\n  ret i64 %a\n}\n"),
            "a.bc");
    var readable = assembled(Run.write(folder.resolve("b"), "@g = global i8 0\n"), "b.bc");
    Run.of(Run.DIST.resolve("llvm/llvm-as"), folder.resolve("b"), "-o", folder.resolve("c.bc"))
        .ok();
    Files.write(
        folder.resolve("c.bc"), Arrays.copyOf(Files.readAllBytes(folder.resolve("c.bc")), 100));
    var reports =
        Run.report(
            "check",
            "--llvm",
            "bundled",
            "--stage",
            "verify",
            newer,
            readable,
            folder.resolve("c.bc"));
    assertThat(Run.errors(reports.get(0)))
        .singleElement()
        .asString()
        .contains("LLVM 22.", "bundled LLVM 20.", "too old");
    assertThat(reports.get(1).path("disassembly").asText()).contains("LLVM 22.", "older 20.");
    assertThat(Run.errors(reports.get(2))).singleElement().asString().contains("cut short");
  }

  @Test
  void anEditorGetsItsTextAndThenTheSettingsOfItsFolder() {
    var bitcode =
        assembled(
            Run.write(folder.resolve("a.txt"), "define void @f() {\n  ret void\n}\n"), "a.bc");
    Run.write(folder.resolve("irlens.json"), "{\"target\": \"gfx908\"}");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var text =
          editor
              .command("disassemble", Map.of("uri", bitcode.toUri().toString()))
              .path("text")
              .asText();
      var buffer = editor.open("irlens-bitcode:" + bitcode + ".ll", text);
      buffer.settled();
      assertThat(buffer.command("compile").path("text").asText()).contains("gfx908", "f:");
      var other =
          editor.command("disassemble", Map.of("uri", folder.resolve("a.txt").toUri().toString()));
      assertThat(other.toString()).isEqualTo("{\"bitcode\":false}");
    }
  }
}
