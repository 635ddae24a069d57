package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests from which split-file or sed makes the modules. */
class TemplateTest {
  private static final String PARTS =
      """
      ; RUN: split-file %s %t
      ; RUN: llvm-as %t/a.ll
      ; RUN: llvm-as < %t/b.ll
      ; RUN: not llvm-as %t/bad.ll
      ; RUN: cat %t/a.ll %t/piece.ll | llvm-as
      Text before the first part.
      ;--- a.ll
      define i32 @f(i32 %x) {
        ret i32 %x
      }
      ;--- notes.txt
      This is no IR.
      #--- b.ll
      define i8 @f(i8 %y) {
        ret i8 %y
      }
      //--- bad.ll
      @g = common global i32 1
      ;--- piece.ll
      @p = global ptr @f
      """;
  private static final String WIDTHS =
      """
      ; RUN: sed 's/iXLen/i32/g' %s | opt -S
      ; RUN: sed -e s/iXLen/i64/g -e '/only32/d' < %s > %t.ll
      ; RUN: opt -S %t.ll
      declare void @only32()
      define iXLen @f(iXLen %a) {
        %b = add iXLen %a, 1
        ret iXLen %b
      }
      """;

  @TempDir Path folder;

  @Test
  void eachPartIsAModuleWithItsOwnFindings() {
    var expected = List.of("information 18 common", "information 20 @f");
    assertThat(findings(PARTS)).containsExactlyElementsOf(expected);

    // The first is LLVM's finding, and the second the model's: @f of another part is not defined.
    var broken =
        PARTS
            .replace("  ret i32 %x\n}", "  ret i32 %x }\n@c = common global i8 1")
            .replace("define i8 @f", "define i8 @other")
            .replace("  ret i8 %y", "  call i32 @f(i32 0) ret i8 %y");
    assertThat(findings(broken))
        .containsExactly("error 10 common", "error 15 @f", expected.get(0), expected.get(1));
  }

  @Test
  void aSedTemplateHasTheErrorsOfWhatItBecomes() {
    assertThat(findings(WIDTHS)).isEmpty();

    var narrow = Run.errors(check(WIDTHS.replace("ret iXLen", "ret i32")));
    assertThat(narrow).isNotEmpty().allMatch(each -> each.path("line").asInt() == 7);
    assertThat(narrow.get(0).path("related").findValuesAsText("line"))
        .contains("2")
        .doesNotContain("1");

    var misspelt = Run.errors(check(WIDTHS.replace("add iXLen %a", "add iXLen %c")));
    assertThat(misspelt).hasSize(1);
    assertThat(List.of("line", "column", "endColumn").stream().map(misspelt.get(0)::get))
        .hasToString("[6, 18, 20]");
  }

  @Test
  void whatCannotBeWorkedOutIsNoErrorAndAPlainFileKeepsItsOwn() {
    var body = WIDTHS.substring(WIDTHS.indexOf("define"));
    for (var line : List.of("sed -f %S/script %s | opt", "sed s/iXLen/void/ %s | not opt")) {
      assertThat(check("; RUN: " + line + "\n" + body).findValuesAsText("severity"))
          .as(line)
          .containsOnly("information");
    }
    assertThat(Run.errors(check("; RUN: opt -S %s | sed s/iXLen/i8/\n" + body))).isNotEmpty();
    assertThat(Run.errors(check("; RUN: cat %s | opt -S | grep ret\n" + body))).isNotEmpty();
  }

  @Test
  void aCommandSaysWhyATemplateHasNoFigures() {
    var file = Run.write(folder.resolve("a.ll"), WIDTHS);
    assertThat(Run.irlens("compile", file).err()).contains("is a template");
    assertThat(Run.irlens("resources", "--target", "gfx90a", file).ok().out())
        .contains("no figures");
  }

  @Test
  void theEditorChecksThePartsOfUnsavedText() {
    Needs.tool("opt-22");
    try (var editor = new Editor(Map.of("trusted", true, "llvm", "22"))) {
      var buffer = editor.open(Run.write(folder.resolve("a.ll"), PARTS));
      assertThat(buffer.settledCodes()).containsExactly("verifier", "undefined");
      buffer.replace("ret i8 %y", "ret i8 %x");
      assertThat(buffer.settledCodes())
          .containsExactly("run-line", "undefined", "verifier", "undefined");
    }
  }

  private JsonNode check(String text) {
    return Run.check("--llvm", "bundled", Run.write(folder.resolve("a.ll"), text));
  }

  /** Each with its severity, its line and what it is about. */
  private List<String> findings(String text) {
    var found = new ArrayList<String>();
    for (var each : check(text).path("diagnostics")) {
      var message = each.path("message").asText();
      var subject = message.contains("common") ? "common" : message.contains("@f") ? "@f" : message;
      if (!each.has("quiet")) {
        found.add(each.path("severity").asText() + " " + each.path("line") + " " + subject);
      }
    }
    return found;
  }
}
