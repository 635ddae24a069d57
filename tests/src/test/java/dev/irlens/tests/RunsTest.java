package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each result belongs to one run, and each command is about the run that the user means. */
class RunsTest {
  private static final Path RELEASED = Run.RESOURCES.resolve("released");
  private static final String KERNEL =
      """
      define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
        %cell = alloca i32, addrspace(5)
        store i32 %n, ptr addrspace(5) %cell
        %v = load i32, ptr addrspace(5) %cell
        %twice = mul i32 %v, 2
        store i32 %twice, ptr addrspace(1) %p
        ret void
      }
      """;
  private static final List<String> LLC_FLAGS =
      List.of("-mcpu=gfx1100", "-mcpu=gfx90a -O0", "-mcpu=gfx90a", "-mcpu=gfx90a -mattr=+xnack");
  private static final String SEVERAL =
      LLC_FLAGS.stream()
              .map(flags -> "; RUN: llc -mtriple=amdgcn-amd-amdhsa " + flags + " < %s\n")
              .collect(joining())
          + KERNEL;

  @TempDir Path folder;

  @Test
  void eachLensOpensTheAssemblyAndThePassesOfItsOwnRunLine() {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open(SEVERAL);
      buffer.settled();
      var lenses =
          buffer
              .request("codeLens")
              .valueStream()
              .map(lens -> lens.path("command"))
              .filter(each -> each.path("command").asText().equals("irlens.compile"))
              .toList();
      // The line is long, so the pipeline that they share stands once.
      assertThat(lenses.stream().map(each -> each.path("title").asText().replaceAll(":[^·]*", " ")))
          .containsExactly("gfx1100 ", "gfx90a -O0 ", "gfx90a ", "gfx90a -mattr=+xnack · no opt");
      for (int i = 0; i < lenses.size(); i++) {
        var run = lenses.get(i).at("/arguments/0/run").asText();
        var plain = llc("-mtriple=amdgcn-amd-amdhsa " + LLC_FLAGS.get(i), SEVERAL);
        var byId =
            buffer.command(
                "compile", "run", run, "target", lenses.get(i).at("/arguments/0/target").asText());
        var byLine = buffer.command("compile", "position", Map.of("line", i, "character", 5));
        assertThat(List.of(byId, byLine))
            .allSatisfy(
                result -> {
                  assertThat(result.path("text").asText()).isEqualTo(plain);
                  assertThat(result.path("run").asText()).isEqualTo(run);
                });
        var passes =
            buffer
                .command("passes", "run", run, "function", "k")
                .findValuesAsText("pass")
                .toString();
        assertThat(passes.contains("Fast Register Allocator")).as(passes).isEqualTo(i == 1);
      }
    }
  }

  @Test
  void anIdOutlastsEditsAndMovedLinesAndEveryResultNamesOne() {
    var first = Run.check("--llvm", "bundled", Run.write(folder.resolve("a.ll"), SEVERAL));
    var lines = new ArrayList<>(SEVERAL.replace("%v, 2", "%v, 3").lines().toList());
    Collections.reverse(lines.subList(0, 4));
    var moved = Run.check(Run.write(folder.resolve("b/b.ll"), String.join("\n", lines)));
    var ids = first.path("runs").findValuesAsText("id");
    assertThat(ids)
        .doesNotHaveDuplicates()
        .hasSize(4)
        .contains("gfx90a -mtriple=amdgcn-amd-amdhsa -O0 passes=none");
    assertThat(moved.path("runs").findValuesAsText("id")).isEqualTo(Lists.reverse(ids));
    assertThat(first.path("runs").findValuesAsText("line")).containsExactly("1", "2", "3", "4");
    assertThat(first.path("resources").findValuesAsText("run")).isEqualTo(ids);

    var spilling = Run.check(Run.example("spill.ll"));
    assertThat(List.of("diagnostics", "resources", "spillSlots"))
        .allSatisfy(
            list ->
                assertThat(spilling.path(list))
                    .isNotEmpty()
                    .allMatch(
                        each -> each.path("run").asText().equals("gfx908 passes=default<O2>")));
  }

  @Test
  void theCommandLinePicksARunOrSaysWhichItTook() {
    var file = Run.write(folder.resolve("a.ll"), SEVERAL);
    assertThat(Run.irlens("compile", "--llvm", "bundled", "--run", "gfx90a -O0", file).ok().out())
        .isEqualTo(llc("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O0", SEVERAL));
    assertThat(Run.irlens("compile", file).ok().err())
        .contains("this is the run 'gfx1100 ", "-mattr=+xnack");
    assertThat(Run.report("resources", "--run", "gfx90a", file).get(0).path("resources"))
        .hasSize(3);
    for (var words : List.of("gfx90a", "gfx942")) {
      var refused = Run.irlens("compile", "--run", words, file);
      assertThat(refused.status() + refused.out()).isEqualTo("2");
      assertThat(refused.err()).contains("gfx90a -mtriple=amdgcn-amd-amdhsa -O0 passes=none");
    }
    var misspelt = Run.irlens("check", "--run", "typo", file);
    assertThat(misspelt.status() + misspelt.out()).isEqualTo("2");
    assertThat(misspelt.err()).contains("has no run 'typo'");
  }

  @Test
  void aChainOfOptsGivesTheFiguresOfThePlainTools() {
    Needs.tool("opt-22");
    var chain =
        "opt -mtriple=amdgcn-amd-amdhsa -passes=sroa < %s | opt -passes=instcombine | llc"
            + " -mcpu=gfx900 -O0";
    var file = Run.write(folder.resolve("a.ll"), "; RUN: " + chain + "\n" + KERNEL);
    var plain =
        Run.of(
                "sh",
                "-c",
                chain.replaceAll("(opt|llc) ", "$1-22 ").replace("%s", "\"$0\"")
                    + " "
                    + PlainTools.RESOURCE_REMARKS,
                file)
            .ok();
    assertThat(PlainTools.figures(Run.check("--llvm", "22", file)))
        .containsAll(PlainTools.figures(plain))
        .contains("k scratchBytes 0");
    assertThat(Run.irlens("compile", "--llvm", "22", file).ok().out())
        .isEqualTo(plain.out())
        .contains("s_lshl_b32");
  }

  @Test
  void aCoroutineThatTheSecondOptSplitsHasItsLayout() {
    var text =
        "; RUN: opt -passes=coro-early %s | opt -passes='cgscc(coro-split)'\n"
            + Run.read(Run.COROUTINE);
    assertThat(
            Run.check("--llvm", "bundled", Run.write(folder.resolve("a.ll"), text))
                .path("frames")
                .findValuesAsText("description"))
        .contains("%buffer");
  }

  @Test
  void eachRunHasItsOwnFrameInCommandsAndBaselines() {
    var lines = "; RUN: opt -passes='default<O2>' %s\n; RUN: opt -passes='default<O0>' %s\n";
    var text = lines + Run.read(Run.COROUTINE);
    // Only the optimising pipeline drops memory that is never read.
    var grown =
        text.replaceFirst("(?m)^  %buffer = alloca.*\n", "$0  %unread = alloca [4096 x i8]\n")
            .replaceFirst(
                "(?m)^  .*@llvm.coro.suspend\\(.*\n",
                "  store i8 1, ptr %unread\n$0  store i8 2, ptr %unread\n");
    var file = Run.write(folder.resolve("a.ll"), text);
    var baseline =
        Run.write(
            folder.resolve("old.json"),
            Run.irlens("check", "--llvm", "bundled", "--format", "json", file).ok().out());
    assertThat(Run.errors(Run.check("--llvm", "bundled", "--baseline", baseline, file))).isEmpty();
    Run.write(file, grown);
    assertThat(
            Run.coded(Run.check("--llvm", "bundled", "--baseline", baseline, file), "regression"))
        .singleElement()
        .matches(each -> each.path("run").asText().contains("O0"));

    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open(grown);
      buffer.settled();
      var secondLine = Map.of("line", 1, "character", 5);
      assertThat(buffer.command("frame", "function", "lines").path("size").asInt())
          .isLessThan(4096);
      assertThat(
              buffer
                  .command("frame", "function", "lines", "run", "default<O0>")
                  .path("size")
                  .asInt())
          .isGreaterThan(4096);
      assertThat(
              buffer
                  .command("frame", "function", "lines", "position", secondLine)
                  .path("size")
                  .asInt())
          .isGreaterThan(4096);
      var unknown = buffer.commandParams("frame", "function", "lines", "run", "nonsense");
      assertThat(Editor.await(editor.ask("workspace/executeCommand", unknown)).toString())
          .contains("does not pick one");

      buffer.become("; irlens: target=x86-64,aarch64\n" + Run.read(Run.COROUTINE)).settled();
      assertThat(buffer.lenses()).filteredOn(lens -> lens.startsWith("Frame")).hasSize(1);
      assertThat(
              buffer.command("frame", "function", "lines", "run", "aarch64").path("run").asText())
          .startsWith("aarch64");
    }
  }

  @Test
  void runsThatDifferInAnyFlagDifferInTheirTitles() {
    var line = "; RUN: opt -passes=sroa %s %%s | llc -mtriple=amdgcn -mcpu=gfx906 %s\n";
    var text =
        line.formatted("-unroll-threshold=0", "")
            + line.formatted("-unroll-threshold=9", "")
            + line.formatted("-unroll-threshold=9", "-global-isel")
            + KERNEL;
    var out =
        Run.irlens(
                "resources",
                "--trust",
                "--llvm",
                "bundled",
                Run.write(folder.resolve("a.ll"), text))
            .out();
    assertThat(out)
        .contains(
            "on gfx906 after sroa -unroll-threshold=0\n",
            "on gfx906 after sroa -unroll-threshold=9\n",
            "on gfx906 -global-isel after sroa\n");
  }

  @Test
  void aRunThatIsRefusedSaysWhyWhenItIsAskedFor() {
    var file = Run.write(folder.resolve("a.ll"), "; irlens: target=nosuch,gfx908\n" + KERNEL);
    assertThat(Run.irlens("check", "--run", "nosuch", file).out()).contains("knows no target");
    assertThat(Run.irlens("compile", "--run", "nosuch", file).err()).contains("knows no target");

    var first = Run.irlens("compile", file);
    assertThat(first.status() + first.out()).isEqualTo("1");
    assertThat(first.err()).contains("knows no target", "gfx908 passes=");
    Run.write(file, "; irlens: target=gfx908,nosuch\n" + KERNEL);
    assertThat(Run.irlens("compile", file).ok().out()).contains("gfx908");
  }

  @Test
  void aBadTargetLeavesTheGoodOneItsFiguresAndCommands() {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer = editor.open("; irlens: target=gfx9999,gfx90a\n" + KERNEL);
      assertThat(buffer.settled()).singleElement().asString().contains("knows no target gfx9999");
      assertThat(buffer.lenses()).singleElement().asString().startsWith("gfx90a: ");
      assertThat(buffer.command("compile", "target", "gfx90a").path("text").asText())
          .contains("gfx90a");
      assertThat(buffer.command("passes", "function", "k").path("runTitle").asText())
          .isEqualTo("gfx90a after default<O2>");
      assertThat(
              Editor.await(
                      editor.ask(
                          "workspace/executeCommand",
                          buffer.commandParams("compile", "target", "gfx9999")))
                  .toString())
          .contains("knows no target");
    }
  }

  @Test
  void runLinesThatDifferInAFeatureAreEachComparedWithThemselves() {
    var text = Run.read(RELEASED.resolve("features.ll"));
    var file = Run.write(folder.resolve("a.ll"), text);
    var baseline =
        Run.write(
            folder.resolve("old.json"),
            Run.irlens("check", "--llvm", "bundled", "--format", "json", file).ok().out());
    Run.write(file, text.replaceFirst("(.*\\n)(.*\\n)", "$2$1"));
    assertThat(
            Run.coded(Run.check("--llvm", "bundled", "--baseline", baseline, file), "regression"))
        .isEmpty();
    // This takes the AVX2 line to no more than the SSE lines had.
    Run.write(file, text.replaceAll(".*sse.*\\n", "").replace("160", "192"));
    assertThat(Run.errors(Run.check("--llvm", "bundled", "--baseline", baseline, file)))
        .isNotEmpty()
        .allMatch(each -> each.path("run").asText().contains("+avx2"));
  }

  /** The files in that folder were written by, or for, the first release. */
  @Test
  void theBaselinesAndSettingsOfTheFirstReleaseStillWork() {
    for (var name :
        List.of("features.ll", "features.json", "settings.ll", "settings.json", "irlens.json")) {
      Run.write(folder.resolve(name), Run.read(RELEASED.resolve(name)));
    }
    Function<String, Run> check =
        flags ->
            Run.of(
                new ProcessBuilder(
                        Run.words(Run.DIST.resolve("bin/irlens"), "check", flags.split(" ")))
                    .directory(folder.toFile()),
                "");
    var features = "--llvm bundled --baseline features.json features.ll";
    var settings = "--trust --baseline settings.json settings.ll";
    assertThat(check.apply(features).ok().out() + check.apply(settings).ok().out())
        .doesNotContain("[regression]");

    Run.write(
        folder.resolve("features.ll"),
        Run.read(RELEASED.resolve("features.ll")).replace("160", "320"));
    Run.write(
        folder.resolve("settings.ll"),
        Run.read(RELEASED.resolve("settings.ll")).replace("640", "768"));
    assertThat(check.apply(features).out())
        .contains(
            "spills of @hold on x86-64 -mattr=+avx2 went from 4 to",
            "-mattr=+sse3 went from 24 to");
    assertThat(check.apply(settings).out())
        .contains("of @hold on gfx90a -O1 went from", "of @hold on znver3 -O1 went from");
  }

  @Test
  void optimisedOutputIsToldOfItsSecondPipelineAndOneFixEndsThat() {
    Needs.tool("opt-22");
    var file = Workloads.get("gemm-amdgcn.ll");
    var text = Run.of("llvm-extract-22", "-S", "--func=gemm_fits", file).ok().out();
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(text);
      assertThat(buffer.settled()).singleElement().asString().contains("looks optimised already");
      assertThat(buffer.lenses()).allMatch(lens -> lens.endsWith(" · default<O2>"));
      assertThat(buffer.become(buffer.fixed("; ModuleID", "Set passes=none")).settled()).isEmpty();
      assertThat(buffer.lenses()).isNotEmpty().allMatch(lens -> lens.endsWith(" · no opt"));
      assertThat(buffer.command("compile").path("text").asText())
          .isEqualTo(Run.of(new ProcessBuilder("llc-22", "-mcpu=gfx1100"), text).ok().out());
    }
  }

  @Test
  void aFileThatAFlagNamesIsReadAgainWhenItChangesGoesOrAppears() throws Exception {
    Needs.tool("opt-22");
    var kept = Run.write(folder.resolve("build/kept.txt"), "a\n");
    var settings =
        Map.of(
            "trusted",
            true,
            "llvm",
            "22",
            "passes",
            "internalize,globaldce",
            "optFlags",
            List.of("-internalize-public-api-file=" + kept));
    try (var editor = new Editor(settings)) {
      var buffer =
          editor.open("define void @a() {\n  ret void\n}\ndefine void @b() {\n  ret void\n}\n");
      Supplier<List<String>> functions =
          () -> buffer.command("resources").path("resources").findValuesAsText("function");
      buffer.settled();
      assertThat(functions.get()).containsExactly("a");
      Run.write(kept, "b\n");
      buffer.settled();
      assertThat(functions.get()).containsExactly("b");

      Files.delete(kept);
      Files.delete(kept.getParent());
      awaitFunctions(functions);
      Files.createDirectory(kept.getParent());
      Run.write(kept, "a\n");
      awaitFunctions(functions, "a");
      Run.write(kept, "b\n");
      awaitFunctions(functions, "b");
    }
  }

  /** Nothing tells the server of a change but the file system, in its own time. */
  private static void awaitFunctions(Supplier<List<String>> functions, String... expected)
      throws InterruptedException {
    for (int tries = 0; tries < 600 && !functions.get().equals(List.of(expected)); tries++) {
      Thread.sleep(100);
    }
    assertThat(functions.get()).containsExactly(expected);
  }

  private static String llc(String flags, String text) {
    return Run.of(
            new ProcessBuilder(Run.words(Run.DIST.resolve("llvm/llc"), flags.split(" "))), text)
        .ok()
        .out();
  }
}
