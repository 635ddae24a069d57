package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line and the package it comes in. */
class CommandLineTest {
  @TempDir Path folder;

  @Test
  void theArchiveChecksTheExamplesWithNothingOnThePath() throws IOException {
    var place = Files.createDirectories(folder.resolve("un packed"));
    Run.of("tar", "-xzf", Run.DIST.getParent() + ".tar.gz", "-C", place).ok();
    var command =
        new ProcessBuilder(
                Run.words(
                    place.resolve("irlens/bin/irlens"), "check", "--llvm", "bundled", "examples"))
            .directory(place.resolve("irlens").toFile());
    command.environment().clear();
    command.environment().put("PATH", "/nowhere");
    var run = Run.of(command, "").ok();
    assertThat(run.out())
        .contains(
            "examples/dead-code.ll:3:3: warning: %log is written but never read. It can be deleted with its users. [dead-alloca]\n  %log = alloca [2 x i32]\n  ^~~",
            "[spill]", "[coroutine-frame]", "[pass-crash]")
        .doesNotContain("\033");
    assertThat(run.err()).isEmpty();
    assertThat(Run.read(place.resolve("irlens/licenses/THIRD-PARTY.md"))).contains("LLVM", "Xtext");

    // That first run has had the classes archived for the later ones. Under a path with a space
    // those are only the JDK's, such as one that picocli loads and the runtime's own archive lacks.
    for (int i = 0; i < 3000 && !Files.exists(place.resolve("irlens/lib/irlens.jsa.label")); i++) {
      Timing.pause(100);
    }
    command.command(place.resolve("irlens/bin/irlens").toString(), "--version");
    command.environment().put("IRLENS_JAVA_OPTS", "-Xlog:class+load:stderr");
    assertThat(Run.of(command, "").ok().err())
        .contains("java.time.YearMonth source: shared objects file");
  }

  @Test
  void theExitStatusTellsFindingsFromWrongUsage() {
    var file = Run.example("dead-code.ll");
    var statuses =
        Stream.of(
                "",
                "--fail-on warning",
                "--fail-on hint",
                "--fail-on dead-alloca",
                "--fail-on spill",
                "--fail-on typo",
                "--shard 3/2",
                "--nonsense",
                "missing.ll")
            .map(
                flags ->
                    Run.irlens(
                            "check",
                            "--stage",
                            "model",
                            file,
                            flags.isEmpty() ? List.of() : List.of(flags.split(" ")))
                        .status());
    assertThat(statuses).containsExactly(0, 1, 1, 1, 0, 2, 2, 2, 2);
  }

  @Test
  void readsStandardInputAndDividesFilesAmongShards() {
    assertThat(
            Run.of(
                    new ProcessBuilder(Run.words(Run.DIST.resolve("bin/irlens"), "check", "-")),
                    "@a = global i8 ?")
                .out())
        .startsWith("<stdin>:1:16: error");
    Function<String, List<String>> paths =
        shard ->
            Run.report("check", "--stage", "model", "--shard", shard, Run.example("")).stream()
                .map(file -> file.path("path").asText())
                .toList();
    var first = paths.apply("1/2");
    assertThat(Stream.concat(first.stream(), paths.apply("2/2").stream()))
        .hasSizeGreaterThan(first.size())
        .containsExactlyInAnyOrderElementsOf(paths.apply("1/1"));
  }

  @Test
  void readsAPipeByItsName() {
    var command =
        new ProcessBuilder(
            Run.words(Run.DIST.resolve("bin/irlens"), "check", Needs.file("/dev/stdin")));
    assertThat(Run.of(command, "@a = global i8 ?").out()).startsWith("/dev/stdin:1:16: error");
  }

  @Test
  void aSkippedRunLineIsNotTakenForAPass() {
    var file = Run.write(folder.resolve("a.ll"), "; RUN: llc < %s | llvm-mca\n");
    assertThat(Run.irlens("check", "--trust", "--llvm", "bundled", file).out())
        .containsPattern("a.ll:1:3: note: This RUN line is skipped: .*llvm-mca");
  }

  @Test
  void aPipelineOfJustTheCoroutinePassesHasFrames() {
    assertThat(
            Run.check(
                    "--llvm",
                    "bundled",
                    "--passes",
                    "coro-early,cgscc(coro-split),coro-cleanup",
                    Run.COROUTINE)
                .path("frames"))
        .hasSize(1);
  }

  @Test
  void theStrongestSourceOfASettingWins() {
    var body = "define void @f() {\n  ret void\n}\n";
    var runLine = "; RUN: llc -mtriple=riscv64 < %s\n";
    Run.write(folder.resolve("irlens.json"), "{\"target\": [\"aarch64\"]}");
    Run.write(folder.resolve("a.ll"), "; irlens: target=gfx900\n" + runLine + body);
    Run.write(folder.resolve("b.ll"), runLine + body);
    Run.write(folder.resolve("c.ll"), body);
    assertThat(
            Run.report("resources", folder).stream()
                .map(file -> file.at("/resources/0/target").asText()))
        .containsExactly("gfx900", "riscv64", "aarch64");
    assertThat(
            Run.report("resources", "--target", "x86_64-pc-windows-msvc:znver3", folder).stream()
                .map(file -> file.at("/resources/0/target").asText()))
        .containsOnly("znver3");
  }

  @Test
  void aBaselineFailsOnlyWhatBecameWorse() {
    var spilling = Run.read(Run.example("spill.ll"));
    var coroutine = Run.read(Run.COROUTINE);
    BiConsumer<String, String> sizes =
        (row, buffer) -> {
          Run.write(folder.resolve("ir/k.ll"), spilling.replace("192", row));
          Run.write(folder.resolve("ir/c.ll"), coroutine.replace("256", buffer));
        };
    sizes.accept("192", "256");
    var baseline =
        Run.write(
            folder.resolve("old.json"),
            Run.irlens("check", "--format", "json", folder.resolve("ir")).ok().out());
    sizes.accept("160", "128");
    Run.irlens("check", "--baseline", baseline, folder.resolve("ir")).ok();
    sizes.accept("224", "512");
    var worse = Run.irlens("check", "--baseline", baseline, folder.resolve("ir"));
    assertThat(worse.status()).isEqualTo(1);
    assertThat(worse.out())
        .contains(
            "vgprSpills of @copy_rows on gfx908 went from",
            "scratchBytes of",
            "The frame of @lines grew from 288 to 544 bytes");
    assertThat(
            Run.irlens(
                    "check",
                    "--baseline",
                    baseline,
                    "--target",
                    "gfx90a",
                    folder.resolve("ir/k.ll"))
                .out())
        .contains("nothing to compare with the baseline's figures of @copy_rows on gfx908.");
  }

  @Test
  void aBaselineOfTheFirstFormatStillOpens() {
    var command =
        new ProcessBuilder(
                Run.words(
                    Run.DIST.resolve("bin/irlens"),
                    "check",
                    "--baseline",
                    Run.RESOURCES.resolve("baseline-schema-1.json"),
                    "examples/spill.ll"))
            .directory(Run.ROOT.toFile());
    assertThat(Run.of(command, "").out())
        .contains("vgprSpills of @copy_rows on gfx908 went from 1 to");
  }

  @Test
  void theOtherCommandsAnswer() {
    assertThat(Run.irlens("--version").ok().out()).matches("irlens \\d+\\.\\d+\\.\\d+\\R");
    assertThat(Run.irlens("check", "--help").ok().out()).contains("--baseline", "Exit status");
    assertThat(Run.irlens("toolchains").ok().out()).contains("(default)", "bundled");
    assertThat(Run.irlens("frames", "--llvm", "bundled", Run.COROUTINE).ok().out())
        .containsPattern("16 +256 +alloca +\\[256 x i8] +%buffer");
    assertThat(Run.irlens("passes", "--llvm", "bundled", Run.example("dead-code.ll")).ok().out())
        .contains("SROAPass", "llc");
    assertThat(
            Run.of(
                    Needs.tool("bash"),
                    "-c",
                    Run.irlens("generate-completion").ok().out() + "\ncomplete -p irlens")
                .ok()
                .out())
        .contains("_irlens");
    var own = Run.write(folder.resolve("own.ll"), "");
    assertThat(Run.irlens("compile", "-o", own, own).err()).contains("would overwrite");
  }

  @Test
  void colourFollowsNoColor() {
    var command =
        new ProcessBuilder(
            Run.words(
                Run.DIST.resolve("bin/irlens"),
                "check",
                "--stage",
                "model",
                Run.example("dead-code.ll")));
    command.environment().put("CLICOLOR_FORCE", "1");
    command.environment().remove("NO_COLOR");
    assertThat(Run.of(command, "").out()).contains("\033[");
    command.environment().put("NO_COLOR", "1");
    assertThat(Run.of(command, "").out()).contains("warning").doesNotContain("\033[");
  }
}
