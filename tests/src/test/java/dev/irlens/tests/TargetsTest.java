package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both tools work for the target that the module is meant for, or the user is told. */
class TargetsTest {
  private static final Path CASES = Run.RESOURCES.resolve("cases");
  private static final String KERNEL =
      "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n  store i32 1, ptr addrspace(1) %p\n  ret void\n}\n";
  private static final String FUNCTION = "define void @f() {\n  ret void\n}\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"auto", "bundled"})
  void withoutATripleAFieldIsWhereTheTargetHasIt(String llvm) {
    var file = CASES.resolve("layout-none.ll");
    var host = Run.irlens("compile", "--llvm", llvm, file).ok().out();
    assertThat(host).containsPattern("8\\(%rdi\\)|\\[x0, #8]");
    assertThat(
            Run.irlens("compile", "--llvm", llvm, "--llc-flag=-mtriple=aarch64", file).ok().out())
        .contains("[x0, #8]");
    var test =
        Run.write(folder.resolve("a.ll"), "; RUN: llc -march=aarch64 < %s\n" + Run.read(file));
    assertThat(Run.irlens("compile", "--llvm", llvm, "--passes", "instcombine", test).ok().out())
        .contains("[x0, #8]");
  }

  @Test
  void aLayoutIsFaultedOnlyForWhatTheModuleHasAndItsFixMendsIt() {
    var text = Run.read(CASES.resolve("layout-contradicts-target.ll"));
    try (var editor = new Editor(Map.of())) {
      var buffer = editor.open(text);
      assertThat(buffer.settled())
          .singleElement()
          .asString()
          .contains("ptr addrspace(3) has 64 bits here and 32 there");
      assertThat(buffer.become(buffer.fixed("target datalayout", "Use the target's")).settled())
          .isEmpty();
      assertThat(buffer.become(text.replace("addrspace(3)", "addrspace(1)")).settled()).isEmpty();
      var x86 =
          "target datalayout = \"%s\"\ntarget triple = \"x86_64-linux\"\n@g = global { i8, i64 } zeroinitializer\n";
      assertThat(buffer.become(x86.formatted("e-m:e-i64:64-f80:128-n8:16:32:64-S128")).settled())
          .isEmpty();
      assertThat(buffer.become(x86.formatted("E")).settled())
          .singleElement()
          .asString()
          .contains("little-endian", "i64 is aligned to 4 bytes here and 8 there");
    }
  }

  @Test
  void aRunLineThatGivesOnlyLlcATripleIsWarnedOfWhatOptFolds() {
    var body = Run.read(CASES.resolve("layout-none.ll"));
    var line = "; A test.\n; RUN: opt %s -passes=instcombine %%s | llc -mtriple=x86_64-linux\n";
    assertThat(checked(line.formatted("") + body)).contains(":2:", "opt is given no target");
    assertThat(checked(line.formatted("-mtriple=x86_64-linux") + body))
        .doesNotContain("[data-layout]");
  }

  @Test
  void aLayoutWithShortPointersNamesTheFlagThatCuresIt() {
    var text =
        """
        target datalayout = "e-p3:32:32-i64:64"
        target triple = "nvptx64-nvidia-cuda"
        define void @f(ptr addrspace(3) %p) "target-cpu"="sm_80" {
          ret void
        }
        """;
    assertThat(checked(text)).contains("With the llc flag -nvptx-short-ptr they agree");
    assertThat(checked(text, "--llc-flag=-nvptx-short-ptr")).doesNotContain("[data-layout]");
  }

  @Test
  void aTestThatStopsLlcEarlyIsNotCompiledForTheHost() {
    var text =
        """
        ; RUN: llc -mtriple=amdgcn -mcpu=gfx90a -stop-after=finalize-isel < %s
        define i32 @f() {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          ret i32 %id
        }
        declare i32 @llvm.amdgcn.workitem.id.x()
        """;
    assertThat(checked(text)).doesNotContain("error:");
    assertThat(Run.irlens("compile", folder.resolve("a.ll")).ok().out()).contains("gfx90a");
  }

  @Test
  void functionsThatNameDifferentGpusAreWarnedOf() {
    var function = "define void @%s() \"target-cpu\"=\"%1$s\" {\n  ret void\n}\n";
    var text =
        "target triple = \"amdgcn-amd-amdhsa\"\n"
            + function.formatted("gfx90a")
            + function.formatted("gfx1100");
    assertThat(checked(text)).contains("different GPUs (gfx90a, gfx1100)", "compiled as gfx90a");
    assertThat(checked(text, "--target", "gfx1100")).doesNotContain("different GPUs");
  }

  @Test
  void linesThatDifferInTheMachineVerifierGetItInEitherOrder() {
    var off = "; RUN: llc -mcpu=gfx900 -verify-machineinstrs=0 < %s\n";
    var on = off.replace("=0 <", " <");
    var body = Run.read(CASES.resolve("amdgpu-machine-verifier.ll"));
    assertThat(checked(off + on + body)).contains("[machine-verifier]");
    assertThat(checked(on + off + body)).contains("[machine-verifier]");
  }

  @Test
  void anUnknownCpuIsReportedOnItsOwnRunLine() {
    var line = "; RUN: llc -mtriple=x86_64 -mcpu=%s < %%s\n";
    assertThat(checked(line.formatted("znver3") + line.formatted("znver99") + FUNCTION))
        .containsPattern("a.ll:2:.*does not know the CPU znver99");
  }

  @Test
  void ptxasDoesNotBlameTheModuleForOpenClOrForItsOwnLimits() {
    Needs.tool("ptxas");
    var text =
        """
        target triple = "%s"
        define ptx_kernel void @k() "target-cpu"="sm_80" {
          call void @other()
          ret void
        }
        declare void @other()
        """;
    assertThat(checked(text.formatted("nvptx64-nvidia-nvcl")))
        .containsPattern("a.ll:3:.*nothing defines @other")
        .doesNotContain("error:");
    assertThat(checked(text.formatted("nvptx-nvidia-cuda")))
        .contains("This release of ptxas cannot")
        .doesNotContain("error:", "ptxas warns");
  }

  @Test
  void operandsSideBySideAreOrdinaryAssembly() {
    var text =
        """
        define void @f() {
          call void asm sideeffect "# ${0:c}${1:c}", "i,i"(i32 1, i32 2)
          ret void
        }
        """;
    assertThat(checked(text)).doesNotContain("not trusted");
    assertThat(checked("@.inc = global i8 0\n" + text)).contains("not trusted");
  }

  private String checked(String text, String... flags) {
    var file = Run.write(folder.resolve("a.ll"), text);
    return Run.irlens("check", "--llvm", "bundled", flags, file).out();
  }

  @Test
  void theFiguresAreThoseOfTheAssembly() {
    Needs.tool("opt-22");
    var file = Workloads.get("gemm-amdgcn.ll");
    var assembly = Run.irlens("compile", "--llvm", "22", file).ok().out();
    var rows = Run.report("resources", "--llvm", "22", file).get(0).path("resources");
    assertThat(rows)
        .isNotEmpty()
        .allSatisfy(
            row -> {
              var own =
                  assembly.substring(
                      assembly.indexOf("Begin function " + row.path("function").asText() + "\n"));
              assertThat(
                      Pattern.compile("; TotalNumSgprs: (\\d+)")
                          .matcher(own)
                          .results()
                          .findFirst()
                          .orElseThrow()
                          .group(1))
                  .isEqualTo(row.path("sgprs").asText());
            });
  }

  @Test
  void theVersionOfPtxThatFunctionsAskForReachesLlcWhereTheGpuCanHaveIt() {
    var file = CASES.resolve("ptxas-version-from-features.ll");
    assertThat(Run.irlens("compile", file).ok().out()).contains(".version 8.0");
    assertThat(Run.irlens("compile", "--target", "sm_89", file).ok().out())
        .contains(".version 8.0", ".target sm_89");
    var older = Run.write(folder.resolve("a.ll"), Run.read(file).replace("+ptx80", "+ptx72"));
    assertThat(Run.irlens("compile", "--target", "sm_90", older).ok().out())
        .contains(".version 7.8");
  }

  @Test
  void aGpuModuleWithoutACpuSaysSoBeforeLlcHasAnswered(@TempDir Path tools) {
    var toolchain = FakeToolchain.create(tools, "exec sleep 600");
    var settings = new HashMap<>(toolchain.settings());
    settings.put("timeoutSeconds", 1);
    try (var editor = new Editor(settings)) {
      var buffer =
          editor.open(
              "\ntarget triple = \"amdgcn-amd-amdhsa\"\n"
                  + KERNEL
                  + KERNEL.replace("@k", "@other"));
      var first = buffer.next(each -> !each.diagnostics().isEmpty());
      assertThat(first.idle()).isFalse();
      assertThat(first.diagnostics())
          .singleElement()
          .asString()
          .contains("No GPU is named", "\"line\":1");
      assertThat(buffer.settled())
          .hasSize(2)
          .asString()
          .contains("No GPU is named", "on the generic amdgcn")
          .doesNotContain("timeoutSeconds");
      assertThat(toolchain.compilations()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "amdgcn-amd-amdhsa,     gfx90a:xnack+,                          gfx90a:xnack+",
    "amdgcn-amd-amdhsa,     amdgcn-amd-amdhsa:gfx90a:sramecc-:xnack+, gfx90a:sramecc-:xnack+",
    "amdgcn-amd-amdhsa,     amdgpu9.0a-amd-amdhsa,                  gfx90a",
    "amdgpu9.0a-amd-amdhsa, ,                                       gfx90a",
    "amdgpu11.00-amd-amdhsa, gfx942,                                gfx942",
    "amdgpu-amd-amdhsa,     gfx1030,                                gfx1030"
  })
  void amdgpuIsKnownByAllItsNames(String triple, String target, String compiledFor) {
    var file = Run.write(folder.resolve("a.ll"), "target triple = \"" + triple + "\"\n" + KERNEL);
    var flags =
        target == null
            ? List.of("--llvm", "bundled")
            : List.of("--llvm", "bundled", "--target", target);
    var report = Run.check(flags, file);
    assertThat(Run.errors(report)).isEmpty();
    assertThat(report.at("/resources/0/target").asText()).isEqualTo(compiledFor);
    assertThat(report.at("/resources/0/vgprs").asInt()).isPositive();
    assertThat(Run.irlens("compile", flags, file).ok().out())
        .contains(".amdgcn_target \"amdgcn-amd-amdhsa--" + compiledFor + "\"");
  }

  @Test
  void aMissingFeatureIsNamedOnlyWhereAddingItCuresTheAbort() {
    Needs.tool("llc-22");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(Run.read(CASES.resolve("abort-intrinsic-without-feature.ll")));
      assertThat(buffer.settled()).singleElement().asString().contains("needs the feature +avx2");
      assertThat(buffer.become(buffer.fixed("%r =", "Set \"target-features\"=\"+avx2\"")).settled())
          .isEmpty();
      // The name of this intrinsic does not tell its feature.
      var aes =
          "target triple = \"x86_64\"\ndefine <2 x i64> @f(<2 x i64> %a) {\n  %r = call <2 x i64> @llvm.x86.aesni.aesimc(<2 x i64> %a)\n  ret <2 x i64> %r\n}\n";
      assertThat(buffer.become(aes).settled())
          .singleElement()
          .asString()
          .contains("needs the feature +aes,");
      assertThat(buffer.become(Run.read(CASES.resolve("abort-musttail-unsupported.ll"))).settled())
          .singleElement()
          .asString()
          .doesNotContain("feature");
    }
  }

  @Test
  void aRefusalOfPtxasFailsTheCheckButAPtxasOfAnotherReleaseDoesNot() {
    Needs.tool("ptxas");
    var file = CASES.resolve("ptxas-asm-needs-newer-gpu.ll");
    assertThat(Run.irlens("check", file).status()).isEqualTo(1);
    assertThat(Run.irlens("check", "--target", "sm_80", file).ok().out()).isEmpty();
    assertThat(Run.irlens("check", "--target", "sm_35", file).ok().out())
        .contains("This release of ptxas", "[toolchain]");
  }

  /** The script stands in for a release of ptxas that knows PTX up to 7.8. */
  @Test
  void anOlderPtxasStillGivesRegistersForWhatItKnows(@TempDir Path cuda) {
    var script =
        "#!/bin/sh\nif grep -q '^.version 8' \"$4\"; then\n echo \"ptxas $4, line 5; fatal   : Unsupported .version 8.0; current version is '7.8'\" >&2; exit 255\nfi\nexec '%s' \"$@\"\n"
            .formatted(Needs.tool("ptxas"));
    assertThat(Run.write(cuda.resolve("ptxas"), script).toFile().setExecutable(true)).isTrue();
    var report = Run.check("--cuda", cuda, CASES.resolve("ptxas-version-from-features.ll"));
    assertThat(report.path("diagnostics")).isEmpty();
    assertThat(report.at("/resources/0/registers").asInt()).isPositive();
  }

  @Test
  void whatNoReaderUnderstandsIsShownOnce(@TempDir Path tools) {
    var toolchain = FakeToolchain.create(tools, "echo 'odd words' >&2; echo 'odd words' >&2");
    var file = Run.write(folder.resolve("a.ll"), FUNCTION);
    assertThat(
            Run.check("--llvm", toolchain.folder(), "--passes", "none", file)
                .path("diagnostics")
                .findValuesAsText("message"))
        .containsExactly("llc printed: odd words");
    assertThat(
            Run.check(
                    "--llvm",
                    "bundled",
                    "--passes",
                    "print<domtree>",
                    "--llc-flag=-mattr=+nonesuch",
                    file)
                .path("diagnostics")
                .findValuesAsText("message"))
        .satisfiesExactly(
            first -> assertThat(first).contains("does not know the feature +nonesuch"),
            second -> assertThat(second).startsWith("opt printed: DominatorTree"));
  }

  @Test
  void theMachineVerifierIsNotForcedOnWhatOptsOut(@TempDir Path tools) {
    var toolchain =
        FakeToolchain.create(
            tools, "case \"$*\" in *verify-machineinstrs*) echo verified >&2;; esac");
    var expected = new LinkedHashMap<String, Boolean>();
    expected.put("-mtriple=amdgcn", true);
    expected.put("-mtriple=amdgcn -verify-machineinstrs=0", false);
    expected.put("-mtriple=nvptx64", false);
    expected.put("-mtriple=r600", false);
    expected.put("-mtriple=nvptx64 -verify-machineinstrs", true);
    var files =
        expected.keySet().stream()
            .map(
                flags ->
                    Run.write(
                        folder.resolve(flags.hashCode() + ".ll"),
                        "; RUN: llc " + flags + " < %s\n" + FUNCTION))
            .toList();
    assertThat(
            Run.report("check", "--llvm", toolchain.folder(), files).stream()
                .map(report -> report.toString().contains("printed: verified")))
        .containsExactlyElementsOf(expected.values());
  }

  @Test
  void aTestOfWhatLlvmRejectsDoesNotFallBackToAnLlvmThatAcceptsIt() {
    Needs.tool("llvm-as-22");
    var text = Run.read(Run.COROUTINE);
    assertThat(Run.check(Run.write(folder.resolve("a.ll"), text)).path("toolchain").asText())
        .doesNotStartWith("22");
    var test =
        Run.check("--trust", Run.write(folder.resolve("b.ll"), "; RUN: not llvm-as < %s\n" + text));
    assertThat(test.path("toolchain").asText() + test.at("/runLines/0/status"))
        .startsWith("22")
        .endsWith("\"pass\"");
  }

  @Test
  void settingsAreReadAsPeopleTypeThem() {
    var comments =
        List.of(
            "; IRLens: target=aarch64 passes=sroa,instcombine",
            ";\u00a0irlens:\u00a0target=aarch64\u00a0passes=sroa,\u00a0instcombine",
            "; irlens : Target = aarch64  passes='sroa, instcombine'");
    var files =
        comments.stream()
            .map(
                comment ->
                    Run.write(
                        folder.resolve(comment.hashCode() + ".ll"), comment + "\n" + FUNCTION))
            .toList();
    var reports = new ArrayList<>(Run.report("check", files));
    reports.add(
        Run.check(
            "--target",
            "aarch64",
            "--passes",
            "sroa, instcombine",
            Run.write(folder.resolve("a.ll"), FUNCTION)));
    assertThat(reports)
        .allSatisfy(
            report -> {
              assertThat(report.path("diagnostics")).isEmpty();
              assertThat(report.at("/resources/0/run").asText())
                  .isEqualTo("aarch64 passes=sroa,instcombine");
            });
  }
}
