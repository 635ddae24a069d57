package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Comparisons with a base, on the command line and in an editor. */
class CompareTest {
  static final String INLINED =
      """
      target triple = "x86_64-unknown-linux-gnu"
      declare void @use(ptr)
      define internal void @big() {
        %buffer = alloca [8192 x i8]
        call void @use(ptr %buffer)
        ret void
      }
      define void @outer(i1 %rare) {
        br i1 %rare, label %then, label %end
      then:
        call void @big()
        br label %end
      end:
        call void @use(ptr null)
        ret void
      }
      """;

  @TempDir Path folder;

  @BeforeEach
  void needsLlvm() {
    Needs.tool("opt-22");
  }

  @Test
  void aDifferenceLeadsToItsEndAndItsPass() {
    var file = Run.write(folder.resolve("a.ll"), INLINED);
    var middle = compare("--base-opt-flag=-opt-disable=inline", "--function", "outer", file);
    assertThat(changes(middle)).containsExactly("outer stackBytes 8 8200 middle-end");
    var function = middle.at("/functions/0");
    assertThat(function.at("/firstPass/pass").asText()).isEqualTo("InlinerPass");
    assertThat(function.at("/ir/diff").asText()).contains("+  %buffer.i = alloca [8192 x i8]");
    assertThat(function.at("/assembly/diff").asText()).containsPattern("\\+\tsubq\t\\$8200");

    // Both sides have other flags for both tools, so only giving one's IR to the other can tell.
    var spill = Run.example("spill.ll");
    var back =
        compare(
            "--base-llc-flag=-amdgpu-spill-vgpr-to-agpr=false",
            "--base-passes",
            "default<O3>",
            "--target",
            "gfx908",
            "--llc-flag=-O1",
            "--base-llc-flag=-O0",
            spill);
    assertThat(changes(back)).isNotEmpty().allMatch(change -> change.endsWith(" back-end"));
    var crossed = compare("--base-opt-flag=-opt-disable=inline", "--base-llc-flag=-O3", file);
    assertThat(changes(crossed)).containsExactly("outer stackBytes 8 8200 middle-end");
  }

  /** A function's own dump has only the number of its attributes. */
  @Test
  void aPassThatChangesOnlyAttributesIsTheFirstToDiffer() {
    var file =
        Run.write(
            folder.resolve("a.ll"),
            """
            target triple = "amdgcn-amd-amdhsa"
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              store i32 1, ptr addrspace(1) %out
              ret void
            }
            """);
    var without = "--base-opt-flag=-opt-disable=amdgpu-attributor";
    var first =
        compare("--target", "gfx90a", without, "--function", "k", file)
            .at("/functions/0/firstPass");
    assertThat(first.path("pass").asText()).isEqualTo("AMDGPUAttributorPass");
    assertThat(first.path("diff").asText()).containsPattern("\\+attributes .*\"amdgpu-no-");
  }

  @Test
  void renumberedValuesAndLabelsAreNoDifferences() {
    var function =
        """
        define i32 @f(i32 %0, ptr %1) {
        PREFIX
          br label %LOOP
        LOOP:
          %VALUE = load volatile i32, ptr %1
          %again = icmp ult i32 %VALUE, %0
          br i1 %again, label %LOOP, label %end
        end:
          ret i32 %VALUE
        }
        """;
    var triple = "target triple = \"x86_64-unknown-linux-gnu\"\n";
    var base =
        Run.write(
            folder.resolve("base.ll"),
            triple + function.replace("PREFIX", "").replace("LOOP", "3").replace("VALUE", "4"));
    var own =
        Run.write(
            folder.resolve("own.ll"),
            triple
                + "define void @first() {\n  ret void\n}\n"
                + function
                    .replace("PREFIX", "%3 = load volatile i32, ptr %1")
                    .replace("LOOP", "4")
                    .replace("VALUE", "5"));
    var result =
        compare("--passes", "none", "--base", base, "--function", "f", own).at("/functions/0");
    assertThat(changedLines(result.path("ir")))
        .containsExactly("+  %3 = load volatile i32, ptr %1, align 4");
    assertThat(changedLines(result.path("assembly"))).containsExactly("+\tmovl\t(%rsi), %eax");
  }

  @Test
  void renamedRegistersCanBeHidden() {
    var text =
        "target triple = \"x86_64-unknown-linux-gnu\"\ndefine i64 @f(i64 %a, i64 %b) {\n  ret i64 %a\n}\n";
    var base = Run.write(folder.resolve("base.ll"), text);
    var own = Run.write(folder.resolve("own.ll"), text.replace("ret i64 %a", "ret i64 %b"));
    assertThat(
            changedLines(
                compare("--base", base, "--function", "f", own).at("/functions/0/assembly")))
        .containsExactly("-\tmovq\t%rdi, %rax", "+\tmovq\t%rsi, %rax");
    var hidden =
        compare("--base", base, "--function", "f", "--hide-registers", own).at("/functions/0");
    assertThat(changedLines(hidden.path("assembly"))).isEmpty();
    assertThat(changedLines(hidden.path("ir"))).contains("+  ret i64 %b");
  }

  @Test
  void aFolderIsComparedWithARevisionAndGatesAPullRequest() {
    Needs.tool("git");
    var small = INLINED.replace("8192", "64");
    var odd = "@\"a|`b\"";
    Run.write(folder.resolve("grown.ll"), small.replace("@outer", odd));
    Run.write(folder.resolve("deep/shrunk.ll"), INLINED);
    Run.write(folder.resolve("same.ll"), INLINED);
    for (var command :
        List.of("init -q", "add .", "-c user.name=t -c user.email=t@example.org commit -qm base")) {
      Run.of("git", "-C", folder, command.split(" ")).ok();
    }
    Run.write(folder.resolve("grown.ll"), INLINED.replace("@outer", odd));
    Run.write(folder.resolve("deep/shrunk.ll"), small);
    Run.write(folder.resolve("new.ll"), small);

    var markdown =
        Run.irlens(
            "compare",
            "--llvm",
            "22",
            "--base-rev",
            "HEAD",
            "--format",
            "markdown",
            "--fail-on",
            "regression",
            folder);
    assertThat(markdown.status()).isEqualTo(1);
    assertThat(markdown.out())
        .startsWith("2 figures in 4 files differ from `HEAD`; 1 for the worse.")
        .containsSubsequence(
            "grown.ll` | `` a\\|`b `` |",
            "| 72 | 8200 | +8128 | input |",
            "shrunk.ll",
            "-8128",
            "new.ll`: `HEAD has no such file.`");

    var better = folder.resolve("deep");
    assertThat(
            Run.irlens("compare", "--base-rev", "HEAD", "--fail-on", "stackBytes", better).status())
        .isZero();
    assertThat(Run.irlens("compare", "--base-rev", "HEAD", "--fail-on", "change", better).status())
        .isEqualTo(1);
    var wrong = Run.irlens("compare", "--base-rev=--output=x", better);
    assertThat(wrong.status()).isEqualTo(2);
    assertThat(wrong.err()).contains("git finds no revision");
  }

  @Test
  void aSideThatFailsIsToldOfAndNotTakenForEqual() {
    var base = Run.write(folder.resolve("base/a.ll"), INLINED);
    var own = Run.write(folder.resolve("own/a.ll"), INLINED.replace("%end\n", "%nowhere\n"));
    var broken = Run.irlens("compare", "--base", base.getParent(), own.getParent());
    assertThat(broken.status()).isEqualTo(1);
    assertThat(broken.out()).contains("No figure that could be compared", "error on line 9");
    assertThat(Run.irlens("compare", "--base-passes", "misspelt", base).status()).isEqualTo(2);
    assertThat(Run.irlens("compare", "--base", own, base).ok().out())
        .contains("In the base: The module has an error");
  }

  @Test
  void lensesKeepTheirDistanceFromAPinnedBase() {
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(INLINED);
      buffer.settled();
      buffer.command("pinBase");
      assertThat(lenses(buffer)).noneMatch(title -> title.contains("Differs"));
      for (var sizes : List.of(List.of("8192", "8208"), List.of("8208", "8224"))) {
        buffer.replace(sizes.get(0), sizes.get(1));
        buffer.settled();
      }
      assertThat(lenses(buffer))
          .anyMatch(title -> title.contains("8232 B stack (+32)"))
          .contains("Differs from the pinned figures");
      assertThat(changes(buffer.command("compare")))
          .containsExactly("outer stackBytes 8200 8232 input");
      buffer.command("unpinBase");
      assertThat(lenses(buffer))
          .anyMatch(title -> title.contains("(+16)"))
          .noneMatch(title -> title.contains("Differs"));
    }
  }

  private static List<String> lenses(Buffer buffer) {
    return buffer
        .request("codeLens")
        .valueStream()
        .map(lens -> lens.at("/command/title").asText())
        .toList();
  }

  private static JsonNode compare(Object... arguments) {
    return Run.report("compare", "--llvm", "22", arguments).get(0);
  }

  private static List<String> changes(JsonNode file) {
    return file.path("changes")
        .valueStream()
        .map(
            change ->
                Stream.of("function", "figure", "base", "value", "origin")
                    .map(field -> change.path(field).asText())
                    .collect(joining(" ")))
        .toList();
  }

  private static List<String> changedLines(JsonNode sides) {
    return sides
        .path("diff")
        .asText()
        .lines()
        .skip(2)
        .filter(line -> line.matches("[-+].*"))
        .toList();
  }
}
