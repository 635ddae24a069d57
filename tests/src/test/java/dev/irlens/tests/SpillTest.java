package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spills whose cause is known by construction. */
class SpillTest {
  /** Assembly that clobbers every register forces out just what lives across it. */
  private static final String ACROSS =
      """
      define void @f(ptr addrspace(SPACE) inreg %in, i32 %argument) {
        %early = load volatile i32, ptr addrspace(SPACE) %in
        store volatile i32 %early, ptr addrspace(SPACE) %in
        %loaded = load volatile i32, ptr addrspace(SPACE) %in
        %kept = mul i32 %loaded, %early
        store volatile i32 %kept, ptr addrspace(SPACE) %in
        call void asm sideeffect "", "CLOBBERS"()
        %late = load volatile i32, ptr addrspace(SPACE) null
        store volatile i32 %kept, ptr addrspace(SPACE) null
        store volatile i32 %argument, ptr addrspace(SPACE) null
        store volatile i32 %late, ptr addrspace(SPACE) null
        ret void
      }
      """;

  private static final Map<String, Stream<String>> REGISTERS =
      Map.of(
          "gfx900", IntStream.range(0, 256).mapToObj(i -> "v" + i),
          "x86-64",
              Stream.concat(
                  Stream.of("rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp"),
                  IntStream.range(8, 16).mapToObj(i -> "r" + i)),
          "aarch64",
              Stream.concat(Stream.of("fp", "lr"), IntStream.range(0, 29).mapToObj(i -> "x" + i)),
          "riscv64", IntStream.range(1, 32).filter(i -> i < 2 || i > 4).mapToObj(i -> "x" + i));

  @ParameterizedTest
  @ValueSource(strings = {"gfx900", "x86-64", "aarch64", "riscv64"})
  void onlyWhatLivesAcrossIsBlamed(String target, @TempDir Path folder) {
    var text =
        ACROSS
            .replace("SPACE", target.startsWith("gfx") ? "1" : "0")
            .replace(
                "CLOBBERS",
                REGISTERS.get(target).map(name -> "~{" + name + "}").collect(joining(",")));
    var file = Run.write(folder.resolve("across.ll"), text);
    for (var llvm : List.of("auto", "bundled")) {
      var report = Run.check("--llvm", llvm, "--target", target, file);
      assertThat(
              report
                  .path("spillSlots")
                  .valueStream()
                  .flatMap(slot -> slot.path("values").valueStream())
                  .map(JsonNode::asText))
          .as("%s", report)
          .containsExactlyInAnyOrder("%kept", "%argument");
      assertThat(
              Run.coded(report, "spilled-value").stream()
                  .map(each -> each.path("line") + "->" + each.at("/related/0/line")))
          .containsExactly("1->10", "5->9");
      assertThat(Run.coded(report, "spill").get(0).path("severity").asText())
          .isEqualTo(target.startsWith("gfx") ? "warning" : "hint");
    }
  }

  @Test
  void theBudgetFixEndsTheSpillsAndTheLensShowsIt() {
    try (var editor = new Editor(Map.of())) {
      var shared =
          Run.read(Run.example("spill.ll")).replace("%to) {", "%to) #0 {")
              + "attributes #0 = { nounwind \"amdgpu-flat-work-group-size\"=\"1,1024\" }\n";
      var buffer = editor.open(shared);
      assertThat(buffer.settledCodes()).contains("spill", "spilled-value");
      assertThat(buffer.hover("%row =")).contains("Spilled", "line 11");
      assertThat(buffer.hover("@copy_rows("))
          .contains("4 waves per SIMD, limited by")
          .doesNotContain("estimated");
      var fixed =
          buffer.fixed(
              "@copy_rows(",
              "Set \"amdgpu-flat-work-group-size\"=\"1,512\" for gfx908: it does not spill, and must then be launched with at most 512");
      assertThat(buffer.edit(0, shared.length(), fixed).settledCodes())
          .containsExactly("occupancy");
      assertThat(buffer.lenses())
          .singleElement()
          .asString()
          .containsPattern("0 VGPR spills \\(-\\d+\\)");
    }
  }

  @Test
  void spillsToLanesAndCopiesToAgprsAreToldFromSpillsToScratch(@TempDir Path folder) {
    var lanes =
        """
        define amdgpu_kernel void @f() {
          %%scalar = call i32 asm sideeffect "", "=s"()
          call void asm sideeffect "", "~{vcc},%s"()
          call void asm sideeffect "", "s"(i32 %%scalar)
          ret void
        }
        """
            .formatted(
                IntStream.range(0, 102).mapToObj(i -> "~{s" + i + "}").collect(joining(",")));
    var spill =
        Run.coded(
                Run.check("--target", "gfx900", Run.write(folder.resolve("lanes.ll"), lanes)),
                "spill")
            .get(0);
    assertThat(spill.path("message").asText())
        .contains("SGPRs to VGPR lanes", "no memory")
        .doesNotContain("scratch");
    assertThat(spill.path("severity").asText()).isEqualTo("information");
    assertThat(
            Run.coded(Run.check(Run.example("spill.ll")), "spill").get(0).path("message").asText())
        .containsPattern("VGPRs to scratch.*\\n.*values in \\d+ AGPRs");
  }

  @Test
  void severalTargetsEachNameTheirOwnAndForeignIrIsRefused() {
    var report =
        Run.check(
            "--target",
            "gfx1200",
            "--target",
            "sm_90",
            "--target",
            "aarch64",
            "--target",
            "wasm32",
            Run.example("dead-code.ll"));
    assertThat(Run.errors(report)).isEmpty();
    assertThat(report.path("resources").findValuesAsText("target"))
        .contains("gfx1200", "sm_90", "aarch64");
    assertThat(Run.errors(Run.check("--target", "sm_80", Run.example("spill.ll"))))
        .singleElement()
        .asString()
        .contains("amdgpu_kernel", "@llvm.amdgcn.workitem.id.x");
  }

  @Test
  void anAllocaOfPortableIrEndsInScratch(@TempDir Path folder) {
    var text =
        "define void @f() {\n  %buffer = alloca [100 x i32]\n  call void @use(ptr %buffer)\n  ret void\n}\ndefine void @use(ptr %p) noinline {\n  store volatile i32 1, ptr %p\n  ret void\n}\n";
    var found =
        Run.coded(
            Run.check("--target", "gfx90a", Run.write(folder.resolve("escape.ll"), text)),
            "stack-memory");
    assertThat(found)
        .singleElement()
        .satisfies(
            each ->
                assertThat(
                        each.path("line")
                            + " "
                            + each.at("/related/0/line")
                            + " "
                            + each.path("message"))
                    .startsWith("2 3 ")
                    .contains("400 bytes", "passed to a call"));
  }
}
