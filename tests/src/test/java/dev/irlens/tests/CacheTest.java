package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LLVM's answers on disk. */
class CacheTest {
  private static final Path FILE = Run.RESOURCES.resolve("parts.ll");

  @TempDir Path folder;

  @Test
  void aSecondRunStartsNoToolUnlessTheCacheIsDamagedOrTheToolchainIsAnother() throws IOException {
    var llvm = NotingToolchain.create(folder.resolve("llvm"), 22);
    var expected = Run.check("--llvm", llvm.folder(), FILE);
    int runs = llvm.takeRuns().size();
    var options = List.of("--llvm", llvm.folder(), "--cache", folder.resolve("cache"), FILE);
    var together = List.of(1, 2).parallelStream().map(any -> Run.check(options)).toList();
    assertThat(together).containsOnly(expected);
    llvm.takeRuns();
    assertThat(Run.check(options)).isEqualTo(expected);
    assertThat(llvm.takeRuns()).isEmpty();

    // The printout is one of the entries, and needs none of the others.
    var printouts = entries().stream().filter(CacheTest::isPrintout).toList();
    assertThat(printouts).hasSize(1);
    var alone = Files.createDirectories(folder.resolve("aside"));
    for (var entry : entries()) {
      if (!printouts.contains(entry)) {
        Files.move(entry.toPath(), alone.resolve(entry.getName()));
      }
    }
    assertThat(Run.check(options)).isEqualTo(expected);
    assertThat(llvm.takeRuns()).isEmpty();
    for (var entry : alone.toFile().listFiles()) {
      Files.move(entry.toPath(), folder.resolve("cache").resolve(entry.getName()));
    }

    var random = new Random(1);
    var entries = entries();
    var misplaced = Files.readAllBytes(entries.get(1).toPath());
    for (int i = 0; i < entries.size(); i++) {
      var bytes = Files.readAllBytes(entries.get(i).toPath());
      int place = 10 + random.nextInt(bytes.length - 10);
      bytes[place] ^= 0x55;
      Files.write(
          entries.get(i).toPath(),
          i == 0 ? misplaced : i % 2 == 0 ? Arrays.copyOf(bytes, place) : bytes);
    }
    assertThat(Run.check(options)).isEqualTo(expected);
    assertThat(llvm.takeRuns()).hasSize(runs);

    // Nor does it serve the report of other settings.
    var copy = Run.write(folder.resolve("own/a.ll"), Run.read(FILE));
    var own = List.of("--llvm", "22", "--cache", folder.resolve("cache"), copy);
    assertThat(Run.check(own).at("/resources/0/target").asText()).isEqualTo("gfx900");
    Run.write(copy.resolveSibling("irlens.json"), "{\"target\": \"gfx90a\"}");
    assertThat(Run.check(own).at("/resources/0/target").asText()).isEqualTo("gfx90a");

    NotingToolchain.create(llvm.folder(), 19);
    assertThat(PlainTools.figures(Run.check(options)))
        .isEqualTo(PlainTools.figures(Run.check("--llvm", "19", FILE)))
        .isNotEqualTo(PlainTools.figures(expected));
  }

  /** A printout is looked up before the text is split. */
  @Test
  void aPrintoutGoesByWhatTheTextChooses() {
    Needs.tool("opt-22");
    var cuda = folder.resolve("cuda");
    var options = List.of("--trust", "--llvm", "22", "--cache", folder.resolve("cache"));
    var text = Run.read(FILE);

    // The RUN line lies far below the lines that can hold settings.
    var input = Run.write(folder.resolve("input.txt"), "one\n");
    var test = Run.write(folder.resolve("test.ll"), text + "; RUN: grep one %S/input.txt\n");
    assertThat(Run.irlens("check", options, test).status()).isZero();
    Run.write(input, "two\n");
    assertThat(Run.irlens("check", options, test).status()).isEqualTo(1);

    // Only the text says that it is for a GPU whose maker has a tool of its own.
    var kernel =
        Run.write(
            folder.resolve("kernel.ll"),
            "; irlens: target=sm_80\ndefine ptx_kernel void @k() {\n  ret void\n}\n");
    Run.write(cuda.resolve("bin/readme"), "");
    assertThat(Run.check(options, "--cuda", cuda, kernel).at("/resources/0").has("registers"))
        .isFalse();
    var ptxas = "#!/bin/sh\nexec '%s' \"$@\"\n".formatted(Needs.tool("ptxas"));
    assertThat(Run.write(cuda.resolve("bin/ptxas"), ptxas).toFile().setExecutable(true)).isTrue();
    assertThat(Run.check(options, "--cuda", cuda, kernel).at("/resources/0").has("registers"))
        .isTrue();
  }

  @Test
  void itKeepsToItsSizeAndDeletesOnlyItsOwnFiles() {
    var foreign = Run.write(folder.resolve("cache/my.answer"), "x".repeat(50_000));
    var draft =
        Run.write(folder.resolve("cache/" + "0".repeat(32) + "-1.answer"), "x".repeat(50_000));
    var command = Launcher.irlens("check", "--cache", folder.resolve("cache"), FILE);
    command.environment().merge("IRLENS_JAVA_OPTS", " -Dirlens.cacheBytes=12000", String::concat);
    Run.of(command, "").ok();
    assertThat(foreign).exists();
    assertThat(draft).doesNotExist();
    assertThat(entries()).hasSizeBetween(2, 3);
    assertThat(Run.irlens("check", "--cache", foreign, FILE).status()).isEqualTo(2);
  }

  @Test
  void anEditorUsesItUnlessItIsOffAndLetsNoUntrustedWorkspaceChooseIt() {
    var llvm = NotingToolchain.create(folder.resolve("llvm"), 22);
    var chosen = folder.resolve("chosen");
    var first = lenses(llvm, chosen.toString());
    assertThat(llvm.takeCompilations()).isPositive();
    assertThat(chosen).doesNotExist();
    assertThat(lenses(llvm, "")).isNotEmpty().isEqualTo(first);
    assertThat(llvm.takeCompilations()).isZero();
    assertThat(lenses(llvm, "off")).isEqualTo(first);
    assertThat(llvm.takeCompilations()).isPositive();
  }

  private List<String> lenses(NotingToolchain llvm, String cache) {
    var server = Editor.server();
    server.environment().put("XDG_CACHE_HOME", folder.toString());
    var settings = Map.of("llvm", llvm.folder().toString(), "cache", cache);
    try (var editor = new Editor(server, settings, List.of())) {
      var buffer = editor.open(Run.read(FILE));
      buffer.settled();
      return buffer.lenses();
    }
  }

  private static boolean isPrintout(File entry) {
    try (var in = new GZIPInputStream(new FileInputStream(entry))) {
      return new String(in.readAllBytes(), UTF_8).contains("\"diagnostics\"");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<File> entries() {
    return Arrays.stream(folder.resolve("cache").toFile().listFiles()).sorted().toList();
  }
}
