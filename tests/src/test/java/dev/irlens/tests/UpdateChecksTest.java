package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** New CHECK lines from the command line. The plain tools say whether they hold. */
class UpdateChecksTest {
  private static final String RUN = "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n";
  private static final String F =
      "define i32 @f(i32 %x) {\n  %a = add i32 %x, 1\n  ret i32 %a\n}\n";
  private static final String G = "define i32 @g() {\n  %1 = add i32 2, 3\n  ret i32 %1\n}\n";

  @TempDir Path folder;

  @BeforeEach
  void needsLlvm() {
    Needs.tool("opt-22");
  }

  private Run update(String text, Object... flags) {
    var file = Run.write(folder.resolve("a test.ll"), text);
    return Run.irlens("update-checks", "--trust", "--llvm", "22", flags, file);
  }

  private String updated(String text, Object... flags) {
    return update(text, flags).ok().out();
  }

  /** Whether every RUN line passes in a plain shell. */
  private boolean passes(String text) {
    var file = Run.write(folder.resolve("plain.ll"), text);
    var script = new StringBuilder("set -e -o pipefail; PATH=/usr/lib/llvm-22/bin:$PATH\n");
    text.lines()
        .filter(line -> line.startsWith("; RUN:"))
        .forEach(
            line -> script.append(line.substring(6).replace("%s", file.toString())).append('\n'));
    return Run.of("bash", "-c", script).status() == 0;
  }

  @Test
  void checksNoticeASmallChangeButNoNewName() {
    var text = updated(RUN + F + G);
    assertThat(passes(text)).isTrue();
    assertThat(passes(text.replace("%a", "%other"))).isTrue();
    assertThat(passes(text.replace("i32 %x, 1", "i32 %x, 10"))).isFalse();
    assertThat(passes(text.replace("%a = add i32", "%a = add nsw i32"))).isFalse();
    assertThat(passes(text.replace("@f(i32 %x)", "@f(i8 %more, i32 %x)"))).isFalse();
    assertThat(passes(text.replace("@g()", "@g(i8 %more)"))).isFalse();
    assertThat(text.replaceAll("(?m)^; (CHECK|Checks).*\n", "")).isEqualTo(RUN + F + G);
    assertThat(updated(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"opt -S,1,2", "llc,1,2", "opt -S -passes=dfsan,f,g"})
  void functionsThatArePrintedUnderAnotherNameGetTheirOwnChecks(
      String tool, String first, String second) {
    var module =
        """
        ; RUN: %s < %%s | FileCheck %%s
        target triple = "x86_64-unknown-linux-gnu"
        define i32 @%s() {
          ret i32 11
        }
        define i32 @%s() {
          ret i32 22
        }
        """
            .formatted(tool, first, second);
    var text = updated(module);
    assertThat(passes(text)).isTrue();
    assertThat(passes(text.replace("\n  ret i32 11", "\n  ret i32 12"))).isFalse();
    assertThat(passes(text.replace("\n  ret i32 22", "\n  ret i32 23"))).isFalse();
    assertThat(text.substring(0, text.indexOf("\ndefine i32 @" + second)))
        .containsPattern("CHECK.*11")
        .doesNotContain("22");
    assertThat(updated(text)).isEqualTo(text);
  }

  @Test
  void aFunctionThatTheOutputLacksIsSaidToHaveNoChecks() {
    var unused = G.replace("define", "define internal");
    assertThat(update(RUN.replace("instcombine", "globaldce") + F + unused).ok().err())
        .contains("no checks for @g");
  }

  @Test
  void prefixesAreSharedWhereOutputsAgree() {
    var runs =
        """
        ; RUN: opt -S -passes=instcombine < %s | FileCheck %s --check-prefixes=BOTH,ONE
        ; RUN: opt -S -passes=sroa < %s | FileCheck %s --check-prefixes=BOTH,TWO
        """;
    var text = updated(runs + F + G);
    assertThat(passes(text)).isTrue();
    assertThat(text.lines().filter(line -> line.contains("-LABEL")))
        .containsExactly(
            "; BOTH-LABEL: define i32 @f(",
            "; ONE-LABEL: define i32 @g(",
            "; TWO-LABEL: define i32 @g(");

    // FileCheck refuses a prefix that is not used, and the lines that use it go when they can.
    var agreeing = updated(runs + F);
    assertThat(passes(agreeing)).isTrue();
    var grown = updated(agreeing + G);
    assertThat(passes(grown)).isTrue();
    assertThat(grown).doesNotContain("{{.*}}", "wants each prefix");
  }

  @Test
  void everyKindOfOutputIsChecked() {
    var runs =
        """
        ; RUN: llc -mtriple=arm64-apple-macos < %s | FileCheck %s --check-prefix=MAC
        ; RUN: llc -mtriple=nvptx64 < %s | FileCheck %s --check-prefix=PTX
        ; RUN: llc -mtriple=wasm32 < %s | FileCheck %s --check-prefix=WASM
        ; RUN: llc -mtriple=amdgcn -mcpu=gfx90a < %s | FileCheck %s --check-prefix=GCN --strict-whitespace
        ; RUN: llc -mtriple=x86_64 -stop-after=finalize-isel < %s | FileCheck %s --check-prefix=MIR
        ; RUN: opt -disable-output -passes='print<scalar-evolution>' < %s 2>&1 | FileCheck %s --check-prefix=SCEV
        ; RUN: opt -disable-output -passes='print<cost-model>' < %s 2>&1 | FileCheck %s --check-prefix=COST
        ; RUN: opt -disable-output -passes='print<demanded-bits>' < %s 2>&1 | FileCheck %s --check-prefix=BITS
        ; RUN: opt -S < %s | FileCheck %s --check-prefix=FULL --match-full-lines --strict-whitespace
        """;
    // On AMDGPU a callee is printed before its caller.
    var caller = "define i32 @\"e\"(i32 %x) {\n  %r = call i32 @f(i32 %x)\n  ret i32 %r\n}\n";
    var text = updated(runs + caller + F);
    assertThat(passes(text)).isTrue();
    assertThat(updated(text)).isEqualTo(text);
    var changed = text.replace(runs, "").replace("  %a = add i32 %x, 1", "  %a = add i32 %x, 12");
    assertThat(runs.lines()).noneMatch(line -> passes(line + "\n" + changed));
  }

  @Test
  void textThatLooksLikeADirectiveStaysText() {
    var tricky =
        """
        define void @f(ptr %"a b") {
          call void asm sideeffect "{{x}} [[y]] RUN: false END.", ""()
          store [1 x {{i8}}] [{{i8}} {{i8} {i8 1}}], ptr %"a b"
          ret void
        }
        """
            .replace("RUN:", "RUN\\3A")
            .replace("END.", "END\\2E");
    var text = updated(RUN.replace("instcombine", "verify") + tricky);
    assertThat(passes(text)).isTrue();
    assertThat(text).containsOnlyOnce("RUN:").doesNotContain("END.");
  }

  @Test
  void oneFunctionIsMendedWhileAnotherStillFails() {
    var broken = updated(RUN + F + G).replace("i32 %x, 1", "i32 %x, 2").replace("2, 3", "2, 4");
    var run = update(broken, "--function", "g").ok();
    assertThat(run.out()).isEqualTo(broken.replace("ret i32 5", "ret i32 6"));
    assertThat(run.err()).contains("The checks of @f still fail.");
  }

  @Test
  void handWrittenChecksAreSavedOverOnlyWhenAsked() {
    var text = RUN + "; Adds one.\n; CHECK: @f(\n; CHECK-NOT: add\n" + F;
    var file = folder.resolve("a test.ll");
    var refused = update(text, "--write");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.out()).contains("-; CHECK-NOT: add");
    assertThat(Run.read(file)).isEqualTo(text);

    update(text, "--write", "--replace").ok();
    assertThat(Run.read(file)).contains("; Adds one.").doesNotContain("CHECK-NOT");
    assertThat(passes(Run.read(file))).isTrue();
  }

  @Test
  void aLineThatWasAddedToGeneratedChecksIsHandWritten() {
    var generated = updated(RUN + "@kept = global i32 7\n" + F);
    for (var before : List.of("; CHECK-LABEL", "; CHECK-NEXT:  }")) {
      var text = generated.replace(before, "; CHECK: @kept = global\n" + before);
      assertThat(update(text, "--write").status()).isEqualTo(1);
      assertThat(Run.read(folder.resolve("a test.ll"))).isEqualTo(text);
    }
  }

  @Test
  void aCheckBesideAFunctionStaysIfItHolds() {
    var text =
        RUN.replace("instcombine", "globaldce")
            + "; CHECK-NOT: @f\n"
            + F.replace("define", "define internal")
            + G;
    assertThat(updated(text)).contains("; CHECK-NOT: @f\n", "; CHECK-LABEL: define i32 @g(");
  }

  @Test
  void theChecksThatCameWithACopyBelongToTheCopy() {
    var first = updated(RUN + F);
    var copy = first.replace(RUN, "").replace("@f(i32 %x) {", "@copy(i32 %x) {");
    var text = updated(first + copy, "--function", "copy");
    assertThat(text).isEqualTo(first + copy.replace("@f(", "@copy("));
  }

  @Test
  void whatIsLeftUncheckedIsSaid() {
    var runs =
        """
        ; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK,PLAIN
        ; RUN: opt -S -passes=instcombine < %s | FileCheck %s
        ; RUN: opt -S < %s | FileCheck %s --check-prefix=PLAIN
        ; RUN: opt -S < %s | not FileCheck %s
        """;
    assertThat(update(runs + G).ok().err())
        .contains("line 2 checks nothing of @g", "line 4 wants FileCheck to fail");
    var deleted =
        updated(RUN + F + G)
            .replace("instcombine", "globaldce")
            .replace("define i32 @g() {", "define internal i32 @g() {");
    assertThat(update(deleted, "--function", "g").ok().err()).contains("no longer has @g");
  }

  @Test
  void aFileIsSavedAsItWasStored() throws IOException {
    var file = folder.resolve("a test.ll");
    var clean = updated(RUN + F);
    update("\uFEFF" + (RUN + F).replace("\n", "\r\n"), "--write").ok();
    assertThat(Files.readString(file)).isEqualTo("\uFEFF" + clean.replace("\n", "\r\n"));

    var latin = (RUN + "; caf\u00e9\n" + F).getBytes(StandardCharsets.ISO_8859_1);
    Files.write(file, latin);
    var run = Run.irlens("update-checks", "--trust", "--write", file);
    assertThat(run.err()).contains("not UTF-8");
    assertThat(Files.readAllBytes(file)).isEqualTo(latin);
  }

  @Test
  void whatCannotPassIsRefusedWithItsReason() {
    var forbidden = update(RUN.replace("\n", " --implicit-check-not=source_filename\n") + F);
    assertThat(forbidden.status()).isEqualTo(1);
    assertThat(forbidden.out()).isEmpty();
    assertThat(forbidden.err()).contains("FileCheck would fail");
    assertThat(update(RUN.replace(" -S", "") + F).err()).contains("-S missing");
    assertThat(update(RUN.replace("instcombine", "nope") + F).err()).contains("line 1", "nope");
    assertThat(Run.irlens("update-checks", folder).status()).isEqualTo(2);
  }

  /** No package holds LLVM's scripts, so a stand-in with the same flags plays one. */
  @Test
  void aGeneratedTestGetsExactlyWhatItsScriptWrites() throws IOException {
    var script = Run.RESOURCES.resolve("update_test_checks.py");
    var plain = Run.write(folder.resolve("plain.ll"), RUN + F + G);
    Runnable runScript =
        () ->
            Run.of(Needs.tool("python3"), script, "--opt-binary", Needs.tool("opt-22"), plain).ok();
    runScript.run();
    var stale = Run.read(plain).replace("2, 3", "2, 4");
    Run.write(plain, stale);
    runScript.run();
    var expected = Run.read(plain);
    assertThat(expected).contains("ret i32 6");

    var without = update(stale);
    assertThat(without.out()).isEmpty();
    assertThat(without.err()).contains("generated by update_test_checks.py", "updateScripts");
    assertThat(updated(stale, "--update-scripts", Run.RESOURCES)).isEqualTo(expected);

    var utils = Files.createDirectories(folder.resolve("llvm/utils"));
    Files.copy(script, utils.resolve(script.getFileName()));
    assertThat(updated(stale, "--function", "g")).isEqualTo(expected);
    assertThat(Run.read(folder.resolve("a test.ll"))).isEqualTo(stale);
  }
}
