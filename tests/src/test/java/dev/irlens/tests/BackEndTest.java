package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the back ends print besides the usual figures. */
class BackEndTest {
  @TempDir Path folder;

  @Test
  void anUnknownCpuAndAWarningOfLlcAreShown() {
    var kernel =
        "target triple = \"amdgcn-amd-amdhsa\"\ndefine amdgpu_kernel void @k() \"target-cpu\"=\"gfx90a\" \"amdgpu-waves-per-eu\"=\"8,8\" {\n  call void asm sideeffect \"\", \"~{v200}\"()\n  ret void\n}\n";
    assertThat(Run.coded(check("bundled", kernel), "codegen-warning"))
        .anySatisfy(
            warning ->
                assertThat(warning.path("line") + " " + warning.path("message"))
                    .startsWith("2 ")
                    .contains("failed to meet occupancy target"));
    assertThat(Run.coded(check("bundled", kernel.replace("gfx90a", "gfx9999")), "toolchain"))
        .singleElement()
        .asString()
        .contains("does not know the CPU gfx9999");
  }

  @Test
  void aKernelThatCallsOutHasTheRegistersOfItsMetadata() {
    var text =
        "target triple = \"amdgcn-amd-amdhsa\"\ndeclare void @other()\ndefine amdgpu_kernel void @k(i32 %unused) {\n  call void @other()\n  ret void\n}\n";
    var row = check("bundled", text, "--target", "gfx90a", "--passes", "none").at("/resources/0");
    assertThat(
            Run.of(Run.DIST.resolve("llvm/llc"), "-mcpu=gfx90a", folder.resolve("a.ll"), "-o", "-")
                .ok()
                .out()
                .replaceAll(" +", " "))
        .contains(
            ".vgpr_count: " + row.path("vgprs") + "\n", ".sgpr_count: " + row.path("sgprs") + "\n");
  }

  @Test
  void aKernelThatPrintsHasTheRegistersOfPlainPtxas() {
    var ptxas = Needs.tool("ptxas");
    var text =
        """
        target triple = "nvptx64-nvidia-cuda"
        declare i32 @vprintf(ptr, ptr)
        define float @helper(float %x) noinline {
          %y = fdiv float 3.0, %x
          ret float %y
        }
        define ptx_kernel void @k(ptr addrspace(1) %p, float %x) {
          %row = load volatile <48 x float>, ptr addrspace(1) %p
          %y = call float @helper(float %x)
          %changed = insertelement <48 x float> %row, float %y, i32 0
          store volatile <48 x float> %changed, ptr addrspace(1) %p
          call i32 @vprintf(ptr null, ptr null)
          ret void
        }
        """;
    var row =
        Run.with(check("bundled", text, "--target", "sm_80"), "resources", "function", "k").get(0);
    var ptx = folder.resolve("a.ptx");
    Run.irlens(
            "compile", "--llvm", "bundled", "--target", "sm_80", "-o", ptx, folder.resolve("a.ll"))
        .ok();
    var plain = Run.of(ptxas, "-v", "-arch=sm_80", "-o", folder.resolve("a.cubin"), ptx).ok();
    assertThat(plain.err() + plain.out()).contains("Used " + row.path("registers") + " registers");
  }

  @Test
  void aFunctionThatPtxRenamesKeepsItsFindings() {
    var text =
        """
        define internal void @a.b(i32 %i) noinline {
          %table = alloca [64 x i32]
          %entry = getelementptr i32, ptr %table, i32 %i
          store volatile i32 1, ptr %entry
          ret void
        }
        define void @k(i32 %i) {
          call void @a.b(i32 %i)
          ret void
        }
        """;
    assertThat(Run.coded(check("bundled", text, "--target", "sm_80"), "stack-memory"))
        .singleElement()
        .matches(found -> found.path("line").asInt() == 2);
  }

  @Test
  void aGpuWithMoreThan256RegistersGetsAFixThatUsesThem() {
    Needs.tool("llc-22");
    var text = Run.read(Run.example("spill.ll")).replace("192", "640");
    assertThat(Run.coded(check("22", text, "--target", "gfx1250"), "spill"))
        .singleElement()
        .asString()
        .contains("1,128", "does not spill");
  }

  @Test
  void anErrorInInlineAssemblyIsOnItsCall() {
    var text =
        "define void @f() {\n  call void asm sideeffect \"nop\", \"\"()\n  call void asm sideeffect \"nop\", \"I\"(i32 1000)\n  ret void\n}\n";
    assertThat(Run.errors(check("bundled", text, "--target", "x86-64")))
        .singleElement()
        .matches(error -> error.path("line").asInt() == 3);
  }

  /** Stands in for the LLVMs after 22, which call the pass so. */
  @Test
  void spillsAreTracedWhereThePassIsCalledPrologEpilog() {
    var tools =
        FakeToolchain.create(
            folder.resolve("tools"),
            "for word; do shift; set -- \"$@\" \"$(printf %s \"$word\" | sed 's/prologepilog/gone/; s/prolog-?\\{0,1\\}epilog/prologepilog/')\"; done");
    var report =
        check(
            tools.folder().toString(),
            Run.read(Run.example("spill.ll"))
                .replaceAll(" addrspace\\(1\\)|amdgpu_kernel|target triple.*", "")
                .replace("call i32 @llvm.amdgcn.workitem.id.x()", "add i32 0, 0"),
            "--target",
            "x86-64",
            "--passes",
            "none");
    assertThat(Run.coded(report, "spilled-value")).as("%s", report).isNotEmpty();
  }

  @Test
  void aChangeByALoopPassOfLlcIsItsOwn() {
    var file =
        Run.write(
            folder.resolve("a.ll"),
            """
        define void @f(ptr %p, i64 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i64 [ 0, %entry ], [ %next, %loop ]
          %place = getelementptr [3 x i64], ptr %p, i64 %i
          store volatile i64 0, ptr %place
          %next = add i64 %i, 1
          %more = icmp ne i64 %next, %n
          br i1 %more, label %loop, label %done
        done:
          ret void
        }
        """);
    assertThat(
            Run.irlens(
                    "passes", "--llvm", "bundled", "--target", "x86-64", "--passes", "none", file)
                .ok()
                .out())
        .contains("loop-reduce")
        .doesNotContain("mergeicmps", "slotindexes");
  }

  private JsonNode check(String llvm, String text, Object... flags) {
    return Run.check("--llvm", llvm, flags, Run.write(folder.resolve("a.ll"), text));
  }
}
