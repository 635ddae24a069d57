package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.passes.log.DumpLog;
import dev.irlens.passes.tool.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs of LLVM's printing flags, held against what opt gives when it stops after each pass. */
class DumpLogTest {
  static final String PASSES =
      "function(sroa,dce),cgscc(inline),function(loop-mssa(licm),instnamer),globaldce";
  static final String MODULE =
      """
      define internal i32 @"a b"(i32 %x) {
        %p = alloca i32
        store i32 %x, ptr %p
        %v = load i32, ptr %p
        ret i32 %v
      }
      define void @sum(ptr %q, i32 %n) {
      entry:
        br label %loop
      loop:
        %i = phi i32 [0, %entry], [%j, %loop]
        %k = mul i32 %n, %n
        %c = call i32 @"a b"(i32 %k)
        store volatile i32 %c, ptr %q, !nontemporal !1
        %j = add i32 %i, 1
        %d = icmp slt i32 %j, %n
        br i1 %d, label %loop, label %out
      out:
        ret void
      }
      !other = !{!0}
      !0 = !{}
      !1 = !{i32 1}
      """;

  @TempDir Path folder;

  private String printed(String tool, Object... flags) {
    return Run.of(
            Needs.tool(tool),
            Run.write(folder.resolve("a.ll"), MODULE),
            "-o",
            folder.resolve("out"),
            flags)
        .ok()
        .err();
  }

  private List<DumpLog.Change> changes(String log, String function) throws IOException {
    var all = new ArrayList<DumpLog.Change>();
    DumpLog.of(Run.write(folder.resolve("log"), log), new Cancellation()).visit(function, all::add);
    return all;
  }

  private String bodyAfter(String passes) {
    printed("opt-22", "-S", "-passes=" + passes);
    var module = Run.read(folder.resolve("out"));
    return body(module.substring(module.indexOf("@sum("), module.lastIndexOf("\n}")));
  }

  private static String body(String function) {
    return function
        .lines()
        .filter(line -> line.startsWith("  "))
        .map(line -> line.replaceAll("!\\d+", ""))
        .collect(joining("\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-print-after-all -print-module-scope | First dump, after SROAPass; InlinerPass; LICMPass",
        "-print-before-all -print-module-scope | At Start; InlinerPass; LICMPass",
        "-print-after-all | First dump, after SROAPass; InlinerPass; LICMPass (one loop); InstructionNamerPass (with LICMPass)",
        "-print-changed | At Start; InlinerPass; LICMPass (one loop)"
      })
  void eachWayOfPrintingGivesThePassesThatChangedAFunction(String flags, String titles)
      throws IOException {
    var log = printed("opt-22", "-passes=" + PASSES, flags.split(" "));
    var changes = changes(log, "sum");
    assertThat(changes).extracting(DumpLog.Change::title).containsExactly(titles.split("; "));
    var inliner =
        changes.stream()
            .filter(each -> each.pass().equals("InlinerPass"))
            .findFirst()
            .orElseThrow();
    assertThat(body(inliner.before())).isEqualTo(bodyAfter("sroa"));
    assertThat(body(inliner.after())).isEqualTo(bodyAfter("function(sroa),cgscc(inline)"));
    assertThat(body(changes.get(changes.size() - 1).after())).isEqualTo(bodyAfter(PASSES));
    assertThat(changes("\uFEFF" + log.replace("\n", "\r\n"), "@sum")).isEqualTo(changes);
  }

  /** LLVM does not say which function the diff of a pass over a call graph is of. */
  @Test
  void aLogOfDiffsGivesBothSides() throws IOException {
    var log = printed("opt-22", "-passes=" + PASSES, "-print-changed=diff-quiet");
    var changes = changes(log, "sum");
    assertThat(changes).extracting(DumpLog.Change::title).containsExactly("LICMPass");
    assertThat(body(changes.get(0).before())).isEqualTo(bodyAfter("function(sroa),cgscc(inline)"));
    assertThat(body(changes.get(0).after())).isEqualTo(bodyAfter(PASSES));
    assertThat(changes(log, "(sum)")).extracting(DumpLog.Change::pass).containsOnly("InlinerPass");
  }

  @Test
  void llcsLogGoesOnIntoMachineIrAndOneThatIsCutShortKeepsItsWholeDumps() throws IOException {
    var log = printed("llc-22", "-mtriple=x86_64", "-print-after-all");
    var changes = changes(log, "a b");
    var allocated =
        changes.stream()
            .filter(each -> each.pass().contains("(virtregrewriter)"))
            .findFirst()
            .orElseThrow();
    assertThat(allocated.machine()).isTrue();
    assertThat(allocated.before())
        .startsWith("# Machine code for function a b")
        .contains("%0:gr32");
    assertThat(allocated.after()).doesNotContain("%0:gr32");
    assertThat(changes)
        .noneMatch(each -> each.after().isEmpty() || each.before().equals(each.after()));
    assertThat(changes).noneMatch(each -> each.pass().contains("(slotindexes)"));
    int cut = log.indexOf(allocated.pass()) + 200;
    assertThat(changes(log.substring(0, cut), "a b"))
        .isEqualTo(changes.subList(0, changes.indexOf(allocated)));
  }

  @Test
  void aLogLargerThanTheHeapIsIndexed() throws IOException {
    var log = folder.resolve("large.log");
    var body = "  call void @g()\n".repeat(3000);
    try (var out = Files.newBufferedWriter(log)) {
      for (int i = 0; i < 2000; i++) {
        out.write(
            "; *** IR Dump After Pass"
                + i
                + " on f ***\ndefine i32 @f() {\n"
                + body
                + "  ret i32 "
                + i / 2
                + "\n}\n");
      }
    }
    var command =
        new ProcessBuilder(
            Run.words(
                Run.DIST.resolve("bin/irlens"), "dumps", "--function", "f", "--diff", "1000", log));
    command.environment().put("IRLENS_JAVA_OPTS", "-Xmx48m");
    assertThat(Run.of(command, "").ok().out())
        .contains("after Pass1998", "-  ret i32 998\n+  ret i32 999\n");
  }

  @Test
  void anEditorGetsFunctionsPassesAndTextsOfTheFileAsItIsNow() {
    var log =
        Run.write(
            folder.resolve("log"),
            printed("opt-22", "-passes=" + PASSES, "-print-after-all", "-print-module-scope"));
    var uri = log.toUri().toString();
    try (var editor = new Editor(Map.of())) {
      assertThat(editor.command("logFunctions", Map.of("uri", uri)).path("functions").toString())
          .isEqualTo("[\"a b\",\"sum\"]");
      var passes =
          editor.command("logPasses", Map.of("uri", uri, "function", "a b")).path("passes");
      assertThat(passes.findValuesAsText("linesAfter")).endsWith("0");
      assertThat(
              editor
                  .command("logPassDiff", Map.of("uri", uri, "function", "sum", "step", 2))
                  .path("before")
                  .asText())
          .contains("call i32");
      Run.write(log, "*** IR Dump At Start ***\ndefine void @other() {\n  ret void\n}\n");
      assertThat(editor.command("logFunctions", Map.of("uri", uri)).toString())
          .contains("other")
          .doesNotContain("sum");
    }
  }
}
