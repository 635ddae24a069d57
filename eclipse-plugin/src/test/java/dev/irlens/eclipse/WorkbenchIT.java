package dev.irlens.eclipse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.irlens.eclipse.site.Equinox;
import dev.irlens.eclipse.site.UpdateSite;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Installs the update site, and lets the driver use it in a real workbench under Xvfb. */
class WorkbenchIT {
  private static final Path SITE = Path.of(System.getProperty("irlens.site"));
  private static final Path FOLDER = SITE.resolveSibling("workbench");
  private static final Path REPORT = FOLDER.resolve("report");
  private static final Path LOG = FOLDER.resolve("workbench.log");

  private static Installation installation;

  /** Checked for each test, as Surefire does not report a class that is skipped as a whole. */
  @BeforeEach
  void needsItsTools() {
    var missing = missingTools();
    assumeTrue(
        missing.isEmpty() || Boolean.getBoolean("irlens.requireTools"),
        "The workbench needs " + missing);
    assertThat(missing).as("what the workbench needs and this machine lacks").isEmpty();
  }

  @BeforeAll
  static void useTheWorkbench() throws Exception {
    if (!missingTools().isEmpty()) {
      return;
    }
    installation = Installation.in(UpdateSite.emptied(FOLDER), SITE);
    var arguments =
        List.of(
            "-data", FOLDER.resolve("workspace").toString(),
            "-pluginCustomization",
                SITE.resolveSibling("test-classes/driver/preferences.ini").toString());
    var command =
        new ArrayList<>(installation.eclipse().command("org.eclipse.ui.ide.workbench", arguments));
    command.add(1, "-Dirlens.report=" + Files.createDirectories(REPORT));
    command.add(1, "-Dirlens.root=" + System.getProperty("irlens.root"));
    command.add(1, "-Dirlens.patience=" + Long.getLong("irlens.patience", 60));
    command.addAll(0, List.of("xvfb-run", "-a", "-s", "-screen 0 1440x900x24"));
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(LOG.toFile());
    builder
        .environment()
        .putAll(Map.of("NO_AT_BRIDGE", "1", "GDK_BACKEND", "x11", "LC_ALL", "C.UTF-8"));
    var workbench = builder.start();
    try {
      assertThat(workbench.waitFor(15, TimeUnit.MINUTES))
          .as("the workbench ends; see %s", LOG)
          .isTrue();
    } finally {
      workbench.descendants().forEach(ProcessHandle::destroyForcibly);
      workbench.destroyForcibly();
    }
    assertThat(REPORT.resolve("processes"))
        .as("the driver finished:%n%s", Files.readString(LOG))
        .exists();
  }

  @TestFactory
  Stream<DynamicTest> eachStepOfTheScenarioPassed() throws IOException {
    var outcomes =
        Equinox.list(REPORT).stream().filter(file -> file.toString().endsWith(".outcome")).toList();
    assertThat(outcomes).isNotEmpty();
    return outcomes.stream()
        .map(
            file ->
                dynamicTest(
                    file.getFileName().toString(),
                    () ->
                        assertThat(Files.readString(file)).as("%s", file.getFileName()).isEmpty()));
  }

  @Test
  void noServerProcessIsLeft() throws IOException {
    assertThat(Files.readAllLines(REPORT.resolve("processes")))
        .as("what ran before the exit")
        .isNotEmpty();
    assertThat(ProcessHandle.allProcesses().flatMap(each -> each.info().commandLine().stream()))
        .noneMatch(line -> line.contains(installation.plugin().toString()));
  }

  @Test
  void nothingInThePluginThrew() throws IOException {
    // LSP4J logs where a message came from that meets the server just as the scenario kills it.
    var unsent =
        "(?:INFO|WARNING): Failed to send notification message.\n(?:(?:\t|org|Caused by).*\n)+";
    assertThat(Files.readString(LOG).replaceAll(unsent, ""))
        .doesNotContainPattern("at dev\\.irlens\\.(?!eclipse\\.driver)")
        .doesNotContain("!ENTRY dev.irlens.eclipse 4");
  }

  @Test
  void theLicencesAreInstalled() {
    assertThat(
            Stream.of("LICENSE", "THIRD-PARTY.md", "server/licenses/THIRD-PARTY.md")
                .map(installation.plugin()::resolve))
        .allMatch(Files::isRegularFile);
  }

  @Test
  void theUniversalSiteHasAllButTheBundledLlvm() throws IOException {
    var universal = SITE.resolveSibling("irlens-eclipse-universal.zip");
    assertThat(Files.size(universal)).isLessThan(30_000_000);
    var full = filesOfThePlugin(SITE);
    assertThat(full).contains("server/llvm/llc", "server/lib/irlens.jar");
    full.removeIf(name -> name.startsWith("server/llvm/"));
    assertThat(filesOfThePlugin(universal)).containsExactlyInAnyOrderElementsOf(full);
  }

  private static List<String> filesOfThePlugin(Path site) throws IOException {
    try (var zip = FileSystems.newFileSystem(site);
        var plugin = FileSystems.newFileSystem(Equinox.list(zip.getPath("plugins")).get(0));
        var files = Files.walk(plugin.getPath(""))) {
      return new ArrayList<>(files.filter(Files::isRegularFile).map(Path::toString).toList());
    }
  }

  private static List<String> missingTools() {
    if (!System.getProperty("os.name").equals("Linux")
        || !System.getProperty("os.arch").equals("amd64")) {
      return List.of("Linux on x86-64");
    }
    var path = List.of(System.getenv("PATH").split(File.pathSeparator));
    var libraries = List.of("/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib");
    return Stream.of("Xvfb", "xvfb-run", "xauth", "xdotool", "libgtk-3.so.0")
        .filter(
            name ->
                (name.startsWith("lib") ? libraries : path)
                    .stream().noneMatch(folder -> Files.exists(Path.of(folder, name))))
        .toList();
  }
}
