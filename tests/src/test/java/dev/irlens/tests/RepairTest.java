package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irlens.passes.fragment.Repair;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pieces of IR as people paste them. */
class RepairTest {
  static final String FUNCTION =
      """
      define i32 @f(ptr %p) #0 !dbg !4 {
        %a = getelementptr %struct.S, ptr %p, i64 0, i32 2, i64 3, !dbg !7
        %v = load i32, ptr %a, align 4, !tbaa !9
          #dbg_value(i32 %v, !8, !DIExpression(), !7)
        store i32 %v, ptr addrspace(1) @count
        %r = call fastcc i32 @g(i32 signext %v) #1
        ret i32 %r
      }
      """;

  private static final String MODULE =
      """
      %struct.S = type { i8, i8, [4 x i32] }
      @count = external addrspace(1) global i32
      define i32 @f(ptr %p) {
        %a = getelementptr %struct.S, ptr %p, i64 0, i32 2, i64 3
        %v = load i32, ptr %a, align 4
        store i32 %v, ptr addrspace(1) @count
        %r = call fastcc i32 @g(i32 signext %v)
        ret i32 %r
      }
      declare fastcc i32 @g(i32 signext)
      """;

  private static final List<String> PASTED =
      List.of(
          FUNCTION,
          "; *** IR Dump After SROAPass on f ***\n" + FUNCTION,
          FUNCTION.replace("\n", "\r\n"),
          "See this:\n\n```llvm\n" + FUNCTION + "```\nand\n```c\nint f(int *p);\n```\n",
          "Ann wrote:\n" + FUNCTION.replaceAll("(?m)^", "> > "),
          "> ```\n" + FUNCTION.replaceAll("(?m)^", "> ").strip(),
          FUNCTION.replace("  ", "\u00A0\u00A0"),
          "--- a/t.ll\n+++ b/t.ll\n@@ -1,8 +1,8 @@\n"
              + FUNCTION.replaceAll("(?m)^", " ").replace("   ret", "-  ret i32 0\n+  ret"));

  @TempDir Path folder;

  @Test
  void everyWrappingGetsOneFindingWhoseFixGivesTheSameModule() {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      for (var text : PASTED) {
        var buffer = editor.open(text);
        var found = buffer.settled();
        assertThat(found).as(text).singleElement().asString().contains("Make This a Module");
        var fix = buffer.actions(found.get(0).at("/range/start")).get(0);
        var module = buffer.with(fix.path("edit"));
        assertThat(code(module)).as(text).isEqualTo(MODULE);
        assertThat(module).contains("#0, #1", "%struct.S.", "@count.", "@g.", "!dbg, !tbaa");
        assertThat(module.contains("\r\n")).isEqualTo(text.contains("\r\n"));
        assertThat(buffer.become(module).settled())
            .noneMatch(each -> each.path("severity").asInt() == 1);
      }
    }
  }

  @Test
  void aSlipInAModuleThatWasSavedFromADumpIsShownAsItIs() {
    var text = "; *** IR Dump After SROAPass on f ***\n" + MODULE.replace("= load", "= lod");
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      assertThat(editor.open(text).settled()).singleElement().asString().contains("'lod'");
    }
  }

  @Test
  void proseIsNotTakenForInstructions() {
    var code = "  atomicrmw and ptr %p, i32 1 seq_cst\n  ret void\n";
    assertThat(code(Repair.of("We\ncall @g twice\nand then %p is used:\n" + code).text()))
        .startsWith("define void @fragment(ptr %p) {\nstart:\n  %unnamed = atomicrmw and ")
        .doesNotContain("@g", "then");
  }

  @Test
  void looseBlocksKeepTheirFlowAndTakeWhatTheyLackAsParameters() {
    var loop =
        """
        7:
          %8 = phi i64 [ 0, %5 ], [ %9, %7 ]
          %9 = add i64 %8, %0
          %10 = icmp ult i64 %9, %n
          br i1 %10, label %7, label %11
        """;
    assertThat(code(Repair.of(loop).text()))
        .isEqualTo(
            """
            define void @fragment(i64 %v0, i64 %n) {
            entry:
              br label %bb5
            bb7:
              %v8 = phi i64 [ 0, %bb5 ], [ %v9, %bb7 ]
              %v9 = add i64 %v8, %v0
              %v10 = icmp ult i64 %v9, %n
              br i1 %v10, label %bb7, label %bb11
            bb5:
              br label %bb7
            bb11:
              ret void
            }
            """);
  }

  @Test
  void whatIntrinsicsNeedIsPutBack() {
    var kernel =
        "%i = call i32 @llvm.amdgcn.workitem.id.x()\ncall void @llvm.lifetime.end.p0(ptr %slot)\nstore i32 %i, ptr %slot\n";
    assertThat(code(Repair.of(kernel).text()))
        .startsWith("target triple = \"amdgcn")
        .contains("@fragment(ptr %slot)")
        .doesNotContain("lifetime");
    var coroutine =
        """
        define void @f(ptr %p) #0 {
          call void @llvm.coro.await.suspend.void(ptr %p, ptr %p, ptr @wrapper)
          %s = call i8 @llvm.coro.suspend(token none, i1 false)
          ret void
        }
        """;
    assertThat(Repair.of(coroutine).text())
        .contains("%p) presplitcoroutine {", "declare void @wrapper(ptr, ptr)")
        .doesNotContain("triple");
  }

  @Test
  void mistakesAreNotTakenForFragments() {
    var slip = "define i32 @f(i32 %value) {\n  ret i32 %valeu\n}\n";
    Run.write(folder.resolve("a.ll"), slip);
    Run.write(folder.resolve("b.ll"), slip.replace("define", "defne"));
    Run.write(
        folder.resolve("c.ll"),
        "declare void @d()\ndefine void @f() {\n  call void @a()\n  call void @b()\n  call void @c()\n  ret void\n}\n");
    Run.write(folder.resolve("d.ll"), FUNCTION.replace("ret i32 %r", "ret i64 %r"));
    var reports = Run.report("check", "--stage", "model", folder);
    assertThat(reports.subList(0, 3))
        .allSatisfy(
            each -> assertThat(Run.errors(each)).isNotEmpty().asString().doesNotContain("repair"));
    assertThat(reports.get(3).findValuesAsText("code"))
        .contains("undefined", "type")
        .containsOnlyOnce("undefined");
    assertThat(Repair.of(MODULE).text()).isEqualTo(MODULE);

    var run = Run.irlens("repair", folder.resolve("a.ll"));
    assertThat(run.out()).isEqualTo(slip);
    assertThat(run.status() + run.err()).startsWith("1").contains("line 2: %valeu is not defined");
  }

  @Test
  void textWithoutIrOrPastTheLimitIsRefused() {
    assertThatThrownBy(() -> Repair.of("Please call me, and add your notes:\n"))
        .hasMessageContaining("no LLVM IR");
    assertThatThrownBy(() -> Repair.of(FUNCTION.repeat(40_000))).hasMessageContaining("8 MB");
  }

  @Test
  void theBlockOfARealReviewBecomesAModuleForTheBundledLlvm() {
    var review = Needs.corpus().resolveSibling("logs/review-with-fragment.txt");
    var file = Run.report("repair", "--llvm", "bundled", review).get(0);
    var text = file.path("text").asText();
    assertThat(file.path("accepted").asBoolean()).isTrue();
    assertThat(file.path("assumptions").toString()).contains("#19", "%v17", "@llvm.coro.end");
    assertThat(text)
        .contains("define i64 @fragment(ptr %v17)", "ptrtoint")
        .doesNotContain("ReturnInst");
    Run.of(new ProcessBuilder(Run.words(Run.DIST.resolve("llvm/llvm-as"), "-disable-output")), text)
        .ok();
  }

  /** Without comments and empty lines. */
  private static String code(String module) {
    return module
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith(";"))
        .map(line -> line + "\n")
        .collect(joining());
  }
}
