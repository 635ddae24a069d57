package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive without Java and LLVM, unpacked where only the folder {@code tools} is on PATH. */
class UniversalArchiveTest {
  private static final Path ARCHIVE = Run.DIST.resolve("../../irlens-universal.tar.gz").normalize();
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  @TempDir Path folder;
  private Path tools;

  @BeforeEach
  void unpack() throws IOException {
    tools = Files.createDirectories(folder.resolve("tools"));
    Run.of("tar", "-xzf", ARCHIVE, "-C", folder).ok();
  }

  @Test
  void itSaysWhatToInstall() throws IOException {
    var withoutJava = irlens("check", "examples/spill.ll");
    assertThat(withoutJava.status()).isEqualTo(2);
    assertThat(withoutJava.err()).startsWith("irlens: Java 17 or newer is needed").hasLineCount(1);

    Files.createSymbolicLink(tools.resolve("java"), JAVA);
    var withoutLlvm = irlens("check", "examples/spill.ll");
    assertThat(withoutLlvm.status()).isEqualTo(1);
    assertThat(withoutLlvm.out()).contains("irlens needs opt and llc", "llvm package");
  }

  @Test
  void itRunsOnAJdkAndLlvm22() throws IOException {
    assertThat(Files.size(ARCHIVE)).isLessThan(30_000_000);
    Files.createSymbolicLink(tools.resolve("java"), JAVA);
    for (var tool : List.of("opt", "llc", "llvm-as")) {
      Files.createSymbolicLink(tools.resolve(tool), Needs.tool(tool + "-22"));
    }
    assertThat(irlens("check", "examples").ok().out())
        .contains("[coroutine-frame]", "[dead-alloca]", "[pass-crash]", "[spill]");
    var run = irlens("check", "--format", "json", "examples/spill.ll").ok();
    var report = run.json().at("/files/0");
    assertThat(run.err()).isEmpty();
    assertThat(report.path("toolchain").asText()).startsWith("22.");
    assertThat(report.path("resources"))
        .isNotEmpty()
        .isEqualTo(Run.check("--llvm", "22", Run.example("spill.ll")).path("resources"));
  }

  private Run irlens(Object... arguments) {
    var home = folder.resolve("irlens");
    var command = new ProcessBuilder(Run.words(home.resolve("bin/irlens"), arguments));
    command.directory(home.toFile()).environment().clear();
    command.environment().put("PATH", tools.toString());
    command.environment().put("JAVA_HOME", folder.resolve("uninstalled").toString());
    // No archive of classes is made, which would outlast the test.
    command
        .environment()
        .put("IRLENS_JAVA_OPTS", "-Dirlens.packageFolders= -Dirlens.classes=/missing/irlens.jsa");
    return Run.of(command, "");
  }
}
