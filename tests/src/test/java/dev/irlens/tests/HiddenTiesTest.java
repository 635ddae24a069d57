package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Modules in which a function's figures depend on something that it does not name. */
class HiddenTiesTest {
  private static final String AMDGPU =
      """
      target datalayout = "e-p3:32:32-p5:32:32-A5-G1"
      target triple = "amdgcn-amd-amdhsa"
      define void @greedy() {
        call void asm sideeffect "", "~{v90}"()
        ret void
      }
      """
          + kernel("amdgpu", "plain", "store volatile i8 0, ptr addrspace(1) null");

  @TempDir Path folder;

  @Test
  void onAmdgpu() {
    var modules =
        List.of(
            AMDGPU + "define amdgpu_kernel void @b() \"target-features\"=\"-xnack\" { ret void }",
            AMDGPU
                + """
                @llvm.global_ctors = appending addrspace(1) global [1 x {i32, ptr, ptr}]
                    [{i32, ptr, ptr} {i32 1, ptr @init, ptr null}]
                define void @init() {
                  store volatile i8 0, ptr addrspace(1) null
                  ret void
                }
                """,
            AMDGPU
                    .replace("void @greedy", "%a_kernel @greedy")
                    .replaceFirst("ret void", "ret %a_kernel poison")
                    .replaceFirst(
                        "define", "%a_kernel = type {i8}\ndeclare void @unknown()\ndefine")
                + kernel("amdgpu", "b", "call void @unknown()"),
            AMDGPU
                + "@llvm.data = external global i8\ndeclare void @unknown(ptr)\n"
                + kernel("amdgpu", "b", "call void @unknown(ptr @llvm.data)"),
            AMDGPU + "declare void @llvm.new()\n" + kernel("amdgpu", "b", "call void @llvm.new()"),
            AMDGPU
                + """
                define amdgpu_kernel void @b() "instrument-function-entry-inlined"="mcount" {
                  ret void
                }
                """,
            AMDGPU
                + """
                @lds = internal addrspace(3) global [4 x i8] poison
                define amdgpu_kernel void @b(i32 %i) sanitize_address {
                  %p = getelementptr i8, ptr addrspace(3) @lds, i32 %i
                  store volatile i8 0, ptr addrspace(3) %p
                  ret void
                }
                !llvm.module.flags = !{!0}
                !0 = !{i32 4, !"nosanitize_address", i32 1}
                """);
    var parts = assertSameInParts(modules, "--llvm", "22", "--target", "gfx900");
    assertThat(parts.subList(1, parts.size()))
        .allSatisfy(
            file ->
                assertThat(file.path("resources"))
                    .anyMatch(
                        row ->
                            row.path("dynamicStack").asBoolean()
                                && row.path("vgprs").asInt() == 91));
  }

  @Test
  void aChainIsACall() {
    var module =
        AMDGPU.substring(0, AMDGPU.indexOf("define amdgpu_kernel")).replace("amdhsa", "amdpal")
            + """
            define amdgpu_cs void @a(ptr inreg %f, i32 inreg %s) {
              call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %f, i32 -1, i32 inreg %s, i32 0, i32 0)
              unreachable
            }
            """;
    assertSameInParts(List.of(module), "--llvm", "19", "--target", "gfx1100");
  }

  @Test
  void aComdatKeepsWhatWouldBeDroppedAlone() {
    var module =
        """
        target triple = "amdgcn-amd-amdhsa"
        $c = comdat any
        define amdgpu_kernel void @a() comdat($c) { ret void }
        define linkonce_odr amdgpu_kernel void @b() comdat($c) { ret void }
        """;
    var parts = assertSameInParts(List.of(module), "--llvm", "22", "--target", "gfx900");
    assertThat(parts.get(0).path("resources")).hasSize(2);
  }

  /** The first function's attribute makes the division cheap enough to unroll the loop. */
  @Test
  void fastMathLingersForOtherFunctions() {
    Needs.tool("opt-19");
    var module =
        """
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @a() "unsafe-fp-math"="true" { ret void }
        define amdgpu_kernel void @b(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %q, float %y) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%n, %loop]
          %from = getelementptr float, ptr addrspace(1) %p, i32 %i
          %x = load float, ptr addrspace(1) %from
          %quotient = fdiv float %y, %x
          %to = getelementptr float, ptr addrspace(1) %q, i32 %i
          store float %quotient, ptr addrspace(1) %to
          %n = add i32 %i, 1
          %again = icmp ult i32 %n, 32
          br i1 %again, label %loop, label %end
        end:
          ret void
        }
        """;
    assertSameInParts(List.of(module), "--llvm", "19", "--target", "gfx900");
  }

  @Test
  void onNvptx() {
    Needs.tool("ptxas");
    var shared =
        users(
            3,
            "addrspace(3) global [5 x i8] undef",
            "external addrspace(3) global [0 x i8], align 128");
    var uncalled = users(1, "external addrspace(1) global i8") + "define void @f() { ret void }";
    var half = "addrspace(4) externally_initialized global [40000 x i8] undef";
    var declaring =
        """
        %v = call i32 asm "{\\0A.shared .b8 own[5];\\0Ald.volatile.shared.u8 $0, [own];}", "=r"()
        store volatile i32 %v, ptr addrspace(1) null""";
    var modules =
        List.of(shared, users(4, half, half), uncalled, shared + kernel("ptx", "own", declaring));
    var parts = assertSameInParts(modules, "--llvm", "22", "--target", "sm_80");
    assertThat(parts.get(3).at("/resources/2/sharedBytes").asInt()).isEqualTo(128);
    assertThat(parts.get(0).at("/resources/0/sharedBytes").asInt()).isEqualTo(128);
    assertThat(Run.coded(parts.get(1), "codegen-error")).isNotEmpty();
  }

  @Test
  void aSymbolThatIsDefinedTwiceIsAnError() {
    var text = "define void @a() { ret void }\ndefine void @\"\\01a\"() { ret void }\n";
    var file = Run.write(folder.resolve("twice.ll"), "target triple = \"x86_64-linux\"\n" + text);
    var report = PartsTest.report(PartsTest.FINEST, "--llvm", "22", file).get(0);
    assertThat(Run.coded(report, "codegen-error")).isNotEmpty();
  }

  /** A kernel for each variable. */
  private static String users(int space, String... variables) {
    var text = new StringBuilder("target triple = \"nvptx64-nvidia-cuda\"\n");
    for (int i = 0; i < variables.length; i++) {
      var load = "%%v = load volatile i8, ptr addrspace(%d) @v%d".formatted(space, i);
      text.append("@v" + i + " = " + variables[i] + "\n")
          .append(kernel("ptx", "k" + i, load + "\n  store volatile i8 %v, ptr addrspace(1) null"));
    }
    return text.toString();
  }

  private static String kernel(String family, String name, String body) {
    return "define " + family + "_kernel void @" + name + "() {\n  " + body + "\n  ret void\n}\n";
  }

  private List<JsonNode> assertSameInParts(List<String> modules, String... options) {
    var files = new ArrayList<Path>();
    modules.forEach(each -> files.add(Run.write(folder.resolve(files.size() + ".ll"), each)));
    var whole = PartsTest.report(PartsTest.WHOLE, List.of(options), files);
    var parts = PartsTest.report(PartsTest.FINEST, List.of(options), files);
    assertThat(whole).hasSameSizeAs(modules).noneMatch(file -> file.path("resources").isEmpty());
    for (int i = 0; i < files.size(); i++) {
      assertThat(parts.get(i)).isEqualTo(whole.get(i));
    }
    return parts;
  }
}
