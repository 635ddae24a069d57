package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The passes behind a figure, a crash and a failing check, and reducing to a figure. */
class BlameTest {
  @TempDir Path folder;

  @BeforeEach
  void needsLlvm() {
    Needs.tool("opt-22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"22", "19"})
  void theInlinerIsBlamedForAFrameThatItEnlarged(String llvm) {
    Needs.tool("opt-" + llvm);
    var file = Run.write(folder.resolve("a.ll"), CompareTest.INLINED);
    var report =
        Run.report("blame", "--llvm", llvm, "--function", "outer", "--figure", "stackBytes", file)
            .get(0);
    assertThat(culprits(report)).containsExactly("inline opt 8200 8");
    assertThat(report.at("/blame/0/steps/0/pass").asText()).isEqualTo("InlinerPass");
  }

  /** Each of the two inliners takes the call if the other has not. */
  @Test
  void passesThatMakeUpForEachOtherAreBlamedTogether() {
    var text = CompareTest.INLINED.replace("@big() {", "@big() alwaysinline {");
    var file = Run.write(folder.resolve("a.ll"), text);
    var report =
        Run.report(
                "blame",
                "--llvm",
                "22",
                "--passes",
                "always-inline,cgscc(inline),function(sroa)",
                "--function",
                "outer",
                file)
            .get(0);
    assertThat(culprits(report)).containsExactly("always-inline+inline opt 8200 8");
    assertThat(
            Stream.of("always-inline", "inline", "sroa").map(pass -> stack(llc(file, pass, "-O2"))))
        .containsExactly(8200, 8200, 8);
  }

  /** The pass of llc finds no alloca until that of opt is left out. */
  @Test
  void aPassWithNothingToDoMayTakeOver() {
    var file =
        Run.write(
            folder.resolve("a.ll"),
            """
            target triple = "amdgcn-amd-amdhsa"
            define amdgpu_kernel void @k(ptr addrspace(1) %p) {
              %i = load volatile i32, ptr addrspace(1) %p
              %j = load volatile i32, ptr addrspace(1) %p
              %array = alloca [16 x i32], addrspace(5)
              %to = getelementptr i32, ptr addrspace(5) %array, i32 %i
              store i32 %j, ptr addrspace(5) %to
              %from = getelementptr i32, ptr addrspace(5) %array, i32 %j
              %value = load i32, ptr addrspace(5) %from
              store i32 %value, ptr addrspace(1) %p
              ret void
            }
            """);
    var report =
        Run.report("blame", "--llvm", "22", "--target", "gfx900", "--figure", "vgprs", file).get(0);
    assertThat(culprits(report))
        .containsExactly("amdgpu-promote-alloca-to-vector+amdgpu-promote-alloca opt+llc 19 3");
    assertThat(report.at("/blame/0/steps/0/pass").asText())
        .isEqualTo("AMDGPUPromoteAllocaToVectorPass");
    var optimised =
        Run.of(
            "opt-22 -S -O2 -mcpu=gfx900".split(" "),
            "-opt-disable=amdgpu-promote-alloca-to-vector",
            file);
    var llc = new ProcessBuilder("llc-22", "-mcpu=gfx900", "-opt-disable=amdgpu-promote-alloca");
    assertThat(Run.of(llc, optimised.ok().out()).ok().out()).contains("; NumVgprs: 3\n");
  }

  @Test
  void noPassIsBlamedForWhatTheTextAsksFor() {
    var file = Run.write(folder.resolve("a.ll"), CompareTest.INLINED.replace("internal ", ""));
    var result =
        Run.irlens("blame", "--llvm", "22", "--passes", "sroa,gvn", "--function", "big", file).ok();
    assertThat(result.out()).contains("8200 B stack", "No pass is to blame");
  }

  /** The back end has no instruction for the intrinsic, which only inlining brings into use. */
  @Test
  void aCrashIsBisectedToThePassThatBringsItAbout() {
    var file =
        Run.write(
            folder.resolve("crash.ll"),
            """
            target triple = "x86_64-unknown-linux-gnu"
            declare i32 @llvm.amdgcn.workitem.id.x()
            define available_externally i32 @id() {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              ret i32 %id
            }
            define i32 @f() {
              %id = call i32 @id()
              ret i32 %id
            }
            """);
    var found = Run.report("blame", "--llvm", "22", file).get(0).path("bisect");
    assertThat(found).hasSize(1);
    assertThat(found.at("/0/pass").asText()).isEqualTo("inline");
    int limit = found.at("/0/execution").asInt();
    assertThat(llc(file, "default<O2>", "-O2", "-opt-bisect-limit=" + limit).err())
        .contains("Cannot select");
    llc(file, "default<O2>", "-O2", "-opt-bisect-limit=" + (limit - 1)).ok();
  }

  @Test
  void aFailingCheckIsBisectedToThePassThatBreaksIt() {
    var test =
        """
        ; RUN: opt -S -passes='sroa,early-cse,instcombine,dce' %s | FileCheck %s
        define i32 @f(i32 %x) {
        ; CHECK-LABEL: @f(
        ; CHECK-NOT: alloca
        ; CHECK: mul i32 %x, 8
          %slot = alloca i32
          store i32 %x, ptr %slot
          %loaded = load i32, ptr %slot
          %product = mul i32 %loaded, 8
          ret i32 %product
        }
        """;
    var file = Run.write(folder.resolve("test.ll"), test);
    var found = Run.report("blame", "--llvm", "22", "--trust", file).get(0);
    assertThat(found.path("failure").asText()).contains("line 5");
    assertThat(found.at("/bisect/0/pass").asText()).isEqualTo("instcombine");

    Run.write(file, test.replace("| FileCheck %s", "-o %t\n; RUN: FileCheck %s < %t"));
    assertThat(Run.irlens("blame", "--llvm", "22", "--trust", file).ok().out())
        .contains("instcombine on f");

    Run.write(file, test.replace("CHECK: mul", "CHECK: udiv"));
    assertThat(Run.irlens("blame", "--llvm", "22", "--trust", "--check", 5, file).ok().out())
        .contains("No pass was found");
    assertThat(Run.irlens("blame", "--llvm", "22", "--check", 5, file).err())
        .contains("needs --trust");
  }

  @Test
  void aModuleIsReducedToOneThatStillDiffers() {
    var noise = "  call void @use(ptr null)\n";
    var file =
        Run.write(
            folder.resolve("a.ll"),
            CompareTest.INLINED.replace(noise, noise.repeat(5))
                + "define void @other() {\n  ret void\n}\n");
    var reduced = folder.resolve("reduced.ll");
    Run.irlens(
            "reduce",
            "--llvm",
            "22",
            "--passes",
            "inline",
            "--base-passes",
            "verify",
            "--function",
            "outer",
            "-o",
            reduced,
            file)
        .ok();
    assertThat(Run.read(reduced)).doesNotContain("@other", "br ").startsWith("; @outer still has ");
    assertThat(stack(llc(reduced, "inline", "-O2")))
        .isGreaterThan(stack(llc(reduced, "verify", "-O2")));
    assertThat(
            Run.irlens("reduce", "--llvm", "22", "--keep", "spills", "--function", "outer", file)
                .err())
        .contains("nothing to keep");
  }

  /** Any call takes some stack, so a frame that is merely above 0 would show nothing. */
  @Test
  void aLargeFrameStaysLargeWhenItIsReduced() {
    var file = Run.write(folder.resolve("a.ll"), CompareTest.INLINED);
    var reduced = folder.resolve("reduced.ll");
    var options = List.of("--llvm", "22", "--passes", "inline", "--function", "outer");
    Run.irlens("reduce", options, "--keep", "stack", "-o", reduced, file).ok();
    assertThat(stack(llc(reduced, "inline", "-O2"))).isGreaterThan(4096);
  }

  /** An empty kernel has an occupancy too. */
  @Test
  void aLowOccupancyStaysLowWhenItIsReduced() {
    var file =
        Run.write(
            folder.resolve("a.ll"),
            """
            target triple = "amdgcn-amd-amdhsa"
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              store i32 1, ptr addrspace(1) %out
              call void asm sideeffect "", "~{v63}"()
              ret void
            }
            """);
    var options = List.of("--llvm", "22", "--target", "gfx900", "--passes", "verify");
    assertThat(Run.irlens("reduce", options, "--keep", "occupancy", file).ok().out())
        .contains("still has 4 waves", "~{v63}")
        .doesNotContain("store ");
  }

  private static int stack(Run llc) {
    var size = Pattern.compile("(\\d+) stack bytes in function 'outer'").matcher(llc.ok().err());
    return size.find() ? Integer.parseInt(size.group(1)) : 0;
  }

  private static Run llc(Path file, String passes, String llcFlag, String... optFlags) {
    var optimised = Run.of("opt-22", "-S", "-passes=" + passes, optFlags, file).ok().out();
    return Run.of(
        new ProcessBuilder(
            "llc-22",
            llcFlag,
            "-pass-remarks-missed=regalloc",
            "-pass-remarks-analysis=prologepilog"),
        optimised);
  }

  private static List<String> culprits(JsonNode report) {
    return report
        .path("blame")
        .valueStream()
        .map(
            row ->
                Stream.of("pass", "tool", "value", "without")
                    .map(field -> row.path(field).asText())
                    .collect(joining(" ")))
        .toList();
  }
}
