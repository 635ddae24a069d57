package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What LLVM said stays on its tokens, and only while the text that it came from is unchanged. */
class KeptFindingsTest {
  private static final String MODULE =
      """
      ; irlens: target=gfx900
      target triple = "amdgcn-amd-amdhsa"

      define void @other() {
        ret void
      }

      define linkonce_odr <96 x float> @fetch(ptr addrspace(1) %p) alwaysinline {
        %row = load volatile <96 x float>, ptr addrspace(1) %p
        ret <96 x float> %row
      }

      define amdgpu_kernel void @k(ptr addrspace(1) %p) #0 {
        %got = call <96 x float> @fetch(ptr addrspace(1) %p)
        store volatile <96 x float> %got, ptr addrspace(1) %p
        ret void
      }

      attributes #0 = { nounwind }
      """;

  @Test
  void editsThatChangeNoTokenLeaveTheFindingsAndTheirFixWhereTheyBelong() {
    List<UnaryOperator<String>> edits =
        List.of(
            text -> text.replace("  ", "\t"),
            text ->
                text.replace("define void", "; one\ndefine void")
                    .replace("attributes", "; two\nattributes"),
            text -> text.replace("\n", "\r\n"));
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open(MODULE);
      buffer.settled();
      for (var edit : edits) {
        var first = buffer.become(edit.apply(buffer.text())).next(any -> true);
        assertThat(first.idle()).as("no tool runs").isTrue();
        assertThat(first.diagnostics().findValues("range"))
            .isEqualTo(
                Run.JSON.valueToTree(editor.open(buffer.text()).settled()).findValues("range"))
            .isNotEmpty();
        assertThat(buffer.fixed("@k(", "Set \"amdgpu-flat"))
            .contains("@k(ptr addrspace(1) %p) \"amdgpu-flat", "@other() {");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "@other() {        | @other() cold {                 | occupancy spill spilled-value",
        "load volatile     | load                            | ''",
        "{ nounwind }      | { nounwind cold }               | ''",
        "store volatile    | store                           | ''",
        "amdgcn-amd-amdhsa | amdgcn-amd-amdpal               | ''",
        "target=gfx900     | target=gfx906                   | ''"
      })
  void besideATypoAFindingStaysOnlyWhileItsInputsAreUnchanged(
      String old, String changed, String kept) {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open(MODULE);
      assertThat(buffer.settledCodes())
          .containsExactlyInAnyOrder("spill", "spilled-value", "occupancy");
      buffer.replace("  ret void", "  typo\n  ret void").settled();
      var codes =
          buffer.replace(old, changed).settledCodes().stream()
              .filter(code -> !code.equals("syntax"));
      assertThat(codes.sorted().collect(joining(" "))).isEqualTo(kept);
      assertThat(buffer.lenses().stream().anyMatch(lens -> lens.contains("spills")))
          .isEqualTo(!kept.isEmpty());
    }
  }

  @Test
  void aVerifierErrorThatIsMendedElsewhereGoesDespiteATypo() {
    var text =
        """
        define void @first() {
          ret void
        }
        define void @f() #0 {
          ret void
        }
        attributes #0 = { noinline alwaysinline }
        """;
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open(text);
      assertThat(buffer.settledCodes()).containsExactly("verifier");
      assertThat(buffer.replace("  ret", "  typo\n  ret").settledCodes())
          .containsExactly("syntax", "verifier");
      assertThat(buffer.replace(" alwaysinline", "").settledCodes()).containsExactly("syntax");

      // This one is shown on the function that is used, and mended in its user.
      buffer.become(
          """
          define void @used() {
          entry:
            ret void
          }
          define ptr @user() {
            ret ptr blockaddress(@used, %entry)
          }
          define i32 @third() {
            ret i32 0
          }
          """);
      assertThat(buffer.settledCodes()).containsExactly("verifier");
      assertThat(buffer.replace("i32 0", "i32 %typo").settledCodes())
          .containsExactly("verifier", "undefined");
      assertThat(buffer.replace("blockaddress(@used, %entry)", "null").settledCodes())
          .containsExactly("undefined");
    }
  }

  @Test
  void aSettingsCommentThatIsPushedDownNoLongerCounts() {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open("; irlens: target=aarch64\ndefine void @f() {\n  ret void\n}\n");
      buffer.settled();
      assertThat(buffer.lenses()).singleElement().asString().startsWith("aarch64");
      buffer.edit(0, 0, "\n".repeat(20)).settled();
      assertThat(buffer.lenses()).singleElement().asString().doesNotStartWith("aarch64");
    }
  }

  /**
   * The whole module waits behind a latch, so what is shown meanwhile is the slice's. The internal
   * function compiles as it does only because of its caller's constant.
   */
  @ParameterizedTest
  @ValueSource(strings = {"@k(", "@scale("})
  void aSliceGivesTheFiguresAndFindingsOfTheWholeModule(String edited, @TempDir Path tools) {
    var real = Needs.tool("llc-22").toString();
    var latch = tools.resolve("latch");
    var llc =
        "#!/bin/sh\ninput=$(mktemp); cat > \"$input\"\n"
            + "while [ -e '"
            + latch
            + "' ] && grep -q bystander \"$input\"; do sleep 0.05; done\n"
            + "if grep -q bystander \"$input\"; then sleep 0.3; fi\n"
            + "exec '"
            + real
            + "' \"$@\" < \"$input\"\n";
    var scripts =
        Map.of(
            "llc",
            llc,
            "opt",
            "#!/bin/sh\nexec opt-22 \"$@\"\n",
            "llvm-as",
            "#!/bin/sh\nexec llvm-as-22 \"$@\"\n");
    scripts.forEach(
        (name, script) ->
            assertThat(Run.write(tools.resolve(name), script).toFile().setExecutable(true))
                .isTrue());
    var text =
        MODULE.replace(
                "  ret void\n}\n\nattr",
                "  call void @scale(ptr addrspace(1) %p, i32 3)\n  ret void\n}\n\nattr")
            + """
            define internal void @scale(ptr addrspace(1) %p, i32 %by) noinline {
              %wide = load volatile <8 x i32>, ptr addrspace(1) %p
              %first = insertelement <8 x i32> poison, i32 %by, i32 0
              %all = shufflevector <8 x i32> %first, <8 x i32> poison, <8 x i32> zeroinitializer
              %rest = udiv <8 x i32> %wide, %all
              store volatile <8 x i32> %rest, ptr addrspace(1) %p
              ret void
            }
            """
            + IntStream.range(0, 50)
                .mapToObj(i -> "define void @bystander" + i + "() {\n  ret void\n}\n")
                .collect(joining());
    try (var editor = new Editor(Map.of("llvm", tools.toString()))) {
      var buffer = editor.open(text);
      buffer.settled();
      Run.write(latch, "");
      int body = buffer.text().indexOf("{\n", buffer.text().lastIndexOf("void " + edited)) + 2;
      buffer.edit(body, body, "  store volatile i32 7, ptr addrspace(1) %p\n");
      assertThat(buffer.next(any -> true).diagnostics()).isEmpty();
      assertThat(buffer.next(any -> true).diagnostics()).as("the figures come first").isEmpty();
      assertThat(buffer.next(any -> true).diagnostics().toString())
          .as("the findings do not wait for advice")
          .contains("spills")
          .doesNotContain("Pressure peaks");
      var sliced = buffer.next(any -> true);
      var slicedFigures = figures(buffer);
      assertThat(sliced.idle()).isFalse();

      assertThat(latch.toFile().delete()).isTrue();
      var whole = buffer.settled();
      assertThat(slicedFigures).hasSize(2).isEqualTo(figures(buffer));
      assertThat(Lists.newArrayList(sliced.diagnostics()))
          .isNotEmpty()
          .isSubsetOf(whole)
          .containsAll(
              whole.stream().filter(each -> each.path("code").asText().equals("spill")).toList());
    }
  }

  @Test
  void aSlowFileDoesNotKeepAnotherWaiting(@TempDir Path tools) {
    var toolchain =
        FakeToolchain.create(
            tools, "case $input in *slow*) echo >> '" + tools + "/hanging'; exec sleep 600;; esac");
    try (var editor = new Editor(toolchain.settings())) {
      int cores = Runtime.getRuntime().availableProcessors();
      for (int i = 1; i <= cores + 1; i++) {
        int count = i;
        editor.open("define void @slow() {\n  ret void\n}\n");
        Editor.eventually("llc hangs", () -> tools.resolve("hanging").toFile().length() == count);
      }
      var quick = editor.open("define void @f() {\n  ret void\n}\n");
      quick.settled();
      assertThat(quick.lenses()).hasSize(1);
      assertThat(quick.command("compile").path("text").asText()).contains("ret");
    }
  }

  @Test
  void aToolThatWasEndedFromOutsideRunsAgainOnSaving(@TempDir Path tools) {
    var once = Run.write(tools.resolve("once"), "");
    var toolchain =
        FakeToolchain.create(tools, "if rm '" + once + "' 2>/dev/null; then kill -TERM $$; fi");
    try (var editor = new Editor(toolchain.settings())) {
      var buffer = editor.open("define void @f() {\n  ret void\n}\n");
      assertThat(buffer.settled()).singleElement().asString().contains("ended from outside");
      editor.tell("textDocument/didSave", buffer.params());
      assertThat(buffer.settled()).isEmpty();
      assertThat(buffer.lenses()).hasSize(1);
    }
  }

  private static List<JsonNode> figures(Buffer buffer) {
    return buffer
        .command("resources")
        .path("resources")
        .valueStream()
        .filter(row -> row.path("function").asText().matches("k|scale"))
        .toList();
  }
}
