package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as people really save them, and files that are something else. */
class InputTest {
  private static final String CLEAN =
      "; note\ndefine i32 @f(ptr %p) {\n  %idle = alloca i8\n  %v = load i32, ptr %p, !nonnull !{}\n  ret i32 %v\n}\n";
  private static final String FUNCTION = "define void @f() {\n  ret void\n}\n";

  @TempDir Path folder;

  @Test
  void everyWayOfSavingGivesTheResultOfTheCleanFile() throws IOException {
    var variants =
        List.of(
            CLEAN,
            CLEAN.replace("\n", "\r\n"),
            "\uFEFF" + CLEAN,
            CLEAN.replace("  ", "\t\t"),
            CLEAN.strip(),
            CLEAN.replace("note", "😀 é"));
    for (int i = 0; i < variants.size(); i++) {
      Run.write(folder.resolve("dossier é/fichier " + i + ".ll"), variants.get(i));
    }
    Files.write(folder.resolve("latin.ll"), CLEAN.replace("note", "déjà").getBytes(ISO_8859_1));
    var reports = Run.report("check", folder);
    assertThat(reports)
        .hasSize(7)
        .allSatisfy(
            report ->
                assertThat(
                        report
                            .path("diagnostics")
                            .valueStream()
                            .map(
                                each ->
                                    each.path("code").asText()
                                        + each.path("line")
                                        + ":"
                                        + each.path("column")))
                    .containsExactly("dead-alloca3:3", "verifier4:3"));
    try (var editor = new Editor(Map.of())) {
      variants.forEach(
          text ->
              assertThat(
                      editor.open(text).settled().stream()
                          .map(each -> each.at("/range/start").toString()))
                  .containsExactly("{\"line\":2,\"character\":2}", "{\"line\":3,\"character\":2}"));
    }
  }

  @Test
  void columnsCountCodePointsInReportsAndUtf16UnitsInLsp() {
    var text = "@\"😀é\" = global i8 0, align 3\n";
    assertThat(
            Run.errors(Run.check(Run.write(folder.resolve("wide.ll"), text)))
                .get(0)
                .path("column")
                .asInt())
        .isEqualTo(text.indexOf('3'));
    try (var editor = new Editor(Map.of())) {
      assertThat(editor.open(text).settled().get(0).at("/range/start/character").asInt())
          .isEqualTo(text.indexOf('3'));
    }
  }

  @Test
  void bytesInStringsAndNamesReachLlvmUnchanged() throws IOException {
    var file =
        Files.write(
            folder.resolve("bytes.ll"),
            "@\"\u00e9\" = constant [3 x i8] c\"\u00ff\u00c3\u00a9\"\n".getBytes(ISO_8859_1));
    assertThat(Run.irlens("compile", "--target", "x86-64", file).ok().out())
        .contains("\"\\377\\303\\251\"");
  }

  @Test
  void whatIsNotIrGetsOneMessageThatNamesIt() throws IOException {
    var source = Run.write(folder.resolve("source"), FUNCTION);
    var llc = Run.DIST.resolve("llvm/llc");
    try (var packed = new GZIPOutputStream(Files.newOutputStream(folder.resolve("gzip.ll")))) {
      packed.write(FUNCTION.getBytes(ISO_8859_1));
    }
    Run.write(
        folder.resolve("Git LFS pointer.ll"),
        "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n");
    Run.write(folder.resolve("byte-order mark.ll"), FUNCTION + "\uFEFFdeclare void @g()\n");
    Run.of(llc, source, "-stop-after=finalize-isel", "-o", folder.resolve("machine IR.ll")).ok();
    Run.write(
        folder.resolve("log of IR dumps.ll"),
        Run.of(llc, source, "-print-after-all", "-o", "/dev/null").err());
    Run.write(folder.resolve("empty.ll"), "");
    Files.write(
        folder.resolve("UTF-16.ll"), FUNCTION.getBytes(java.nio.charset.StandardCharsets.UTF_16));
    Run.write(folder.resolve("a/not valid JSON.ll"), FUNCTION);
    Run.write(folder.resolve("a/irlens.json"), "{\"target\": ");
    Run.write(folder.resolve("b/has no setting.ll"), FUNCTION);
    Run.write(folder.resolve("b/irlens.json"), "{\"targets\": []}");
    Run.write(folder.resolve("knows no target gfx99.ll"), "; irlens: target=gfx99\n" + FUNCTION);
    Run.write(folder.resolve("unknown pass name.ll"), "; irlens: passes=srao\n" + FUNCTION);
    Run.write(folder.resolve("can set only target.ll"), "; irlens: llvm=19\n" + FUNCTION);
    assertThat(Run.report("check", folder))
        .hasSize(12)
        .allSatisfy(
            report ->
                assertThat(report.path("diagnostics").findValuesAsText("message"))
                    .singleElement()
                    .asString()
                    .contains(report.path("path").asText().replaceAll(".*/|\\.ll$", "")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "RUN: opt -passes=srao %s      ¦ --timeout=60   ¦ toolchain ¦ 3 ¦ Correct the pipeline",
        "RUN: opt -passes=srao %s      ¦ --trust        ¦ run-line  ¦ 3 ¦ Correct the pipeline",
        "RUN: llc -mtriple=nowhere %s  ¦ --timeout=60   ¦ toolchain ¦ 3 ¦ nowhere",
        "irlens: passes=srao           ¦ --timeout=60   ¦ toolchain ¦ 3 ¦ srao",
        "irlens: target=gfx99          ¦ --timeout=60   ¦ toolchain ¦ 3 ¦ gfx99",
        "RUN: opt -passes=sroa %s      ¦ --passes=srao  ¦ toolchain ¦ 1 ¦ srao",
        "irlens: target=gfx90a         ¦ --target=gfx99 ¦ toolchain ¦ 1 ¦ gfx99"
      })
  void aRefusedPassOrTargetIsShownOnceWhereItWasChosen(
      String comment, String flag, String code, int line, String message) {
    var file = Run.write(folder.resolve("a.ll"), "; note\n\n; " + comment + "\n" + FUNCTION);
    assertThat(Run.errors(Run.check(flag, file)))
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.path("code").asText()).isEqualTo(code);
              assertThat(error.path("line").asInt()).isEqualTo(line);
              assertThat(error.path("message").asText()).contains(message);
            });
  }

  @Test
  void aMissingOrBrokenToolchainIsNamed() {
    var file = Run.write(folder.resolve("a.ll"), FUNCTION);
    assertThat(
            Run.write(folder.resolve("broken/llc"), "#!/bin/sh\nexit 3\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
    Map.of(
            "99",
            "LLVM 99 was not found",
            folder.resolve("nowhere").toString(),
            "There is no llc",
            folder.resolve("broken").toString(),
            "does not give an LLVM version")
        .forEach(
            (llvm, message) -> {
              var run = Run.irlens("check", "--llvm", llvm, file);
              assertThat(run.status() + run.err())
                  .startsWith("2")
                  .contains(message)
                  .hasLineCount(1);
            });
  }

  @Test
  void aMillionElementsAreOrdinaryAndPastTheLimitsComesARefusal() throws IOException {
    Run.write(
        folder.resolve("a.ll"),
        IntStream.range(0, 1_000_000)
            .mapToObj(i -> "i32 " + i)
            .collect(joining(", ", "@table = constant [1000000 x i32] [", "]\n")));
    Run.write(
        folder.resolve("b.ll"),
        "@deep = global "
            + "[1 x ".repeat(100_000)
            + "i8"
            + "]".repeat(100_000)
            + " zeroinitializer\n");
    try (var huge = new RandomAccessFile(folder.resolve("c.ll").toFile(), "rw")) {
      huge.setLength(300L << 20);
    }
    var command =
        new ProcessBuilder(
            Run.words(
                Run.DIST.resolve("bin/irlens"),
                "check",
                "--format",
                "json",
                "--stage",
                "verify",
                folder));
    command.environment().put("IRLENS_JAVA_OPTS", "-Xmx400m");
    assertThat(
            Run.of(command, "")
                .json()
                .path("files")
                .valueStream()
                .map(file -> file.path("diagnostics").findValuesAsText("message").toString()))
        .satisfiesExactly(
            a -> assertThat(a).isEqualTo("[]"),
            b -> assertThat(b).contains("nested more than 256"),
            c -> assertThat(c).contains("larger than 256 MB"));
  }

  @Test
  void theServerOutlivesATextThatItsHeapCannotHold() {
    var server = Editor.server();
    server.environment().put("IRLENS_JAVA_OPTS", "-Xmx100m");
    try (var editor = new Editor(server, Map.of(), List.of())) {
      var huge = "; \"uri\":\"another\"\n".repeat(3_000_000);
      var pasted = editor.open(FUNCTION).replace("define", huge + "define");
      for (var buffer : List.of(editor.open(huge), pasted)) {
        assertThat(buffer.settled()).singleElement().asString().contains("limit", "-Xmx");
      }
      assertThat(editor.open(CLEAN).settledCodes()).containsExactly("dead-alloca", "verifier");
    }
  }
}
