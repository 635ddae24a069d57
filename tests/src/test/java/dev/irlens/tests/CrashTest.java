package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Passes that really assert, break IR or loop, from a plugin that is built here. */
class CrashTest {
  private static final Path SOURCE = Run.RESOURCES.resolve("faulty-passes.cpp");
  private static final String UNLUCKY =
      "define i32 @f(i32 %x) { %q = udiv i32 %x, 13 ret i32 %q }\n";

  @TempDir static Path folder;
  private static Path plugin;
  private static Path file;

  /** Runs before each test, as a class that is skipped as a whole reports no reason. */
  @BeforeEach
  void buildPlugin() {
    if (file != null) {
      return;
    }
    Needs.tool("opt-22");
    Needs.file("/usr/lib/llvm-22/include/llvm/Plugins/PassPlugin.h");
    plugin = folder.resolve("faulty.so");
    Run.of(
            Needs.tool("clang++-22"),
            "-std=c++17",
            "-g",
            "-shared",
            "-fPIC",
            "-fno-rtti",
            "-I/usr/lib/llvm-22/include",
            SOURCE,
            "-o",
            plugin)
        .ok();
    file =
        Run.write(
            folder.resolve("hundred.ll"),
            IntStream.range(0, 100)
                .mapToObj(
                    i ->
                        "define i32 @f%d(i32 %%x) {\n  %%a = add i32 %%x, %d\n  %%q = udiv i32 %%a, %d\n  %%r = call i32 @f%d(i32 %%q)\n  ret i32 %%r\n}\n"
                            .formatted(i, i, i == 57 ? 13 : 3, i % 10 == 9 ? i : i + 1))
                .collect(joining()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "faulty-asserts     | pass-crash | Faulty crashed on @f57: assertion !division && \"unlucky division\" failed at faulty-passes.cpp:\\d+\\n  at Faulty::run",
        "faulty-unreachable | pass-crash | UNREACHABLE executed at faulty-passes.cpp:\\d+ \\(nothing divides by 13\\)",
        "faulty-breaks      | pass-crash | Faulty left invalid IR in @f57: Only PHI nodes may reference their own value",
        "faulty-loops       | timeout    | Faulty did not finish on @f57",
        "module-asserts     | pass-crash | FaultyModule crashed on @f57: assertion .*unlucky module",
      })
  void aFaultIsOneDiagnosticOnItsFunctionAndTheOthersKeepTheirFigures(
      String pass, String code, String message) {
    var report =
        Run.check(
            "--llvm",
            "22",
            "--timeout",
            pass.endsWith("loops") ? 4 : 60,
            "--opt-flag=-load-pass-plugin=" + plugin,
            "--passes",
            pass,
            file);
    assertThat(Run.errors(report))
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.path("code").asText() + " " + error.path("line"))
                  .isEqualTo(code + " " + (57 * 6 + 1));
              assertThat(error.path("message").asText()).containsPattern(message);
            });
    assertThat(report.path("resources")).hasSize(99);
  }

  @Test
  void aCrashAmongAHundredFunctionsIsReducedToOne() {
    var reduced = folder.resolve("reduced.ll");
    Run.irlens(
            "reduce",
            "--llvm",
            "22",
            "--opt-flag=-load-pass-plugin=" + plugin,
            "--passes",
            "module-asserts",
            "-o",
            reduced,
            file)
        .ok();
    assertThat(Run.read(reduced).lines().filter(line -> line.matches("(define|declare) .*")))
        .hasSize(1);
    assertThat(
            Run.of(
                    "opt-22",
                    "-load-pass-plugin=" + plugin,
                    "-passes=module-asserts",
                    "-disable-output",
                    reduced)
                .err())
        .contains("unlucky module");
  }

  @Test
  void theEditorShowsTheInputAndTheCommandAndCancelsAReduction() {
    try (var editor =
        new Editor(
            Map.of(
                "trusted",
                true,
                "llvm",
                "22",
                "passes",
                "instnamer,faulty-asserts",
                "optFlags",
                List.of("-load-pass-plugin=" + plugin)))) {
      var buffer = editor.open(file);
      assertThat(buffer.settledCodes()).containsExactly("pass-crash");
      var place = buffer.position(buffer.offset("define i32 ‸@f57"));
      assertThat(
              buffer.actions(place).stream().map(action -> action.at("/command/command").asText()))
          .contains("irlens.crashInput", "irlens.crashCommand", "irlens.reduce");
      assertThat(buffer.command("crashInput", "position", place).path("text").asText())
          .contains("Faulty", "@f57(i32 %x) {\nbb:")
          .doesNotContain("@f10(");
      assertThat(
              Run.of(
                      "sh",
                      "-c",
                      buffer.command("crashCommand", "position", place).path("text").asText())
                  .err())
          .contains("unlucky division");

      var reduction =
          editor.ask("workspace/executeCommand", buffer.commandParams("reduce", "position", place));
      Editor.eventually(
          "progress begins",
          () ->
              editor.notifications.stream()
                  .anyMatch(each -> each.at("/params/value/cancellable").asBoolean()));
      editor.tell(
          "window/workDoneProgress/cancel",
          Map.of("token", editor.notifications.get(0).at("/params/token")));
      assertThat(Editor.await(reduction).at("/error/code").asInt()).isEqualTo(-32800);
    }
  }

  @Test
  void theFramesOfACrashAreNamedAndLinked() {
    var flags = "-load-pass-plugin=" + plugin + " -passes=faulty-stores";
    // No run is read from the second line, so its crash is met by the line alone.
    for (var line : List.of("opt %s " + flags, "llvm-as < %s | cat | opt " + flags)) {
      var text = "; RUN: " + line + " -disable-output\n" + UNLUCKY;
      var test = Run.write(folder.resolve("stores.ll"), text);
      var errors = Run.errors(Run.check("--trust", "--llvm", "22", test));
      assertThat(errors).hasSize(1);
      assertThat(errors.get(0).path("message").asText())
          .endsWith(
              "SIGSEGV\n  at storeNowhere (faulty-passes.cpp:%d)\n  at Faulty::run (faulty-passes.cpp:%d)"
                  .formatted(lineOf("*nowhere = 13"), lineOf("  storeNowhere();")));
      var first = errors.get(0).at("/stack/0");
      assertThat(first.path("file").asText() + ":" + first.path("line"))
          .isEqualTo(SOURCE.normalize() + ":" + lineOf("*nowhere = 13"));
    }
  }

  @Test
  void theEditorShowsACrashBeforeItsFramesAreNamed(@TempDir Path build) throws IOException {
    var tools = Path.of("/usr/lib/llvm-22/bin");
    for (var tool : List.of("opt", "llc", "llvm-as")) {
      Files.createSymbolicLink(build.resolve(tool), tools.resolve(tool));
    }
    var latch = build.resolve("latch");
    var script =
        "#!/bin/sh\nuntil [ -e '%s' ]; do sleep 0.1; done\nexec %s/llvm-symbolizer \"$@\"\n";
    var symbolizer = Run.write(build.resolve("llvm-symbolizer"), script.formatted(latch, tools));
    assertThat(symbolizer.toFile().setExecutable(true)).isTrue();
    var flags = List.of("-load-pass-plugin=" + plugin);
    var settings =
        Map.of(
            "trusted",
            true,
            "llvm",
            build.toString(),
            "passes",
            "faulty-asserts",
            "optFlags",
            flags);
    try (var editor = new Editor(settings)) {
      var buffer = editor.open(UNLUCKY);
      var early = buffer.next(each -> each.diagnostics().toString().contains("unlucky division"));
      assertThat(early.idle()).isFalse();
      Run.write(latch, "");

      int line = lineOf("\"unlucky division\"");
      var crash = buffer.settled().get(0);
      assertThat(crash.path("message").asText())
          .contains("at Faulty::run (faulty-passes.cpp:" + line);
      var links = crash.path("relatedInformation");
      assertThat(links.findValuesAsText("message"))
          .startsWith("The check that failed", "Faulty::run");
      for (var link : List.of(links.get(0), links.get(1))) {
        assertThat(link.at("/location/uri").asText()).endsWith("/faulty-passes.cpp");
        assertThat(link.at("/location/range/start/line").asInt() + 1).isEqualTo(line);
      }
    }
  }

  private static int lineOf(String text) {
    var source = Run.read(SOURCE);
    return (int) source.substring(0, source.indexOf(text) + 1).lines().count();
  }

  @Test
  void aRebuiltPluginIsNoticedWithoutAnEdit(@TempDir Path build) throws IOException {
    var own = Run.write(build.resolve("own.so"), "not a library");
    try (var editor =
        new Editor(
            Map.of(
                "trusted",
                true,
                "llvm",
                "22",
                "passes",
                "faulty-asserts",
                "optFlags",
                List.of("-load-pass-plugin=" + own)))) {
      var buffer = editor.open(file);
      assertThat(buffer.settledCodes()).containsExactly("toolchain");
      Files.copy(plugin, own, StandardCopyOption.REPLACE_EXISTING);
      assertThat(
              buffer
                  .next(each -> each.idle() && !each.diagnostics().toString().contains("toolchain"))
                  .diagnostics()
                  .findValuesAsText("code"))
          .containsExactly("pass-crash");
    }
  }
}
