package dev.irlens.passes.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds made of scripts that give a version and otherwise do as a test says. */
class ToolchainsTest {
  private static final Trust TRUSTED = new Trust(true, List.of());

  @TempDir Path root;
  private final Instant now = Instant.now();
  private final Processes processes = new Processes();
  private final Toolchains toolchains = new Toolchains(processes, null);

  @AfterEach
  void endTheTools() {
    processes.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "build/bin",
        "build/Release/bin",
        "out/asserts/bin",
        "llvm/build/bin",
        "ninja/Debug/bin"
      })
  void theLatestBuildOfACheckoutIsFoundWithOnlyOpt(String folder) throws IOException {
    write("llvm/CMakeLists.txt", "", 0);
    tool("old/bin/llc", "90.0.0", 9);
    tool("old/bin/opt", "90.0.0", 9);
    tool(folder + "/opt", "91.0.0git", 1);
    var first = toolchains.all(root.resolve("llvm/test/a.ll"), TRUSTED).get(0);
    assertThat(first.folder()).isEqualTo(root.resolve(folder));
    assertThat(first.version()).isEqualTo("91.0.0git");
    assertThat(first.verifier()).isEqualTo("opt");
    assertThat(first.whyNoCodegen()).get().asString().contains("no llc in " + first.folder());
  }

  @Test
  void aChosenBuildGivesItsLatestConfigurationAndItsTargets() throws IOException {
    tool("Release/bin/opt", "90.0.0", 5);
    tool("Debug/bin/opt", "91.0.0", 1);
    write(
        "include/llvm/Config/Targets.def",
        "#ifndef LLVM_TARGET\nLLVM_TARGET(X86)\nLLVM_TARGET(AMDGPU)\n",
        0);
    assertThat(chosen().version()).isEqualTo("91.0.0");
    assertThat(chosen().architectures()).containsExactly("x86", "amdgpu");
  }

  @ParameterizedTest
  @CsvSource({"90.0.0, 2, llvm-as", "90.0.0, 1, llvm-as", "90.0.0, 3, opt", "89.0.0, 1, opt"})
  void aStaleAssemblerDoesNotVerify(String version, int hoursOld, String verifier)
      throws IOException {
    tool("bin/llc", "89.0.0", 9);
    tool("bin/opt", "90.0.0", 2);
    tool("bin/llvm-as", version, hoursOld);
    assertThat(chosen().verifier()).isEqualTo(verifier);
    assertThat(chosen().version()).isEqualTo("90.0.0");
    assertThat(chosen().whyNoCodegen()).isEmpty();
  }

  @Test
  void onlyToolsThatReadNoIrAreBorrowed() throws IOException {
    write("llvm/CMakeLists.txt", "", 0);
    for (var name : List.of("opt", "llc", "llvm-dis", "FileCheck", "count")) {
      tool("old/bin/" + name, "90.0.0", 9);
    }
    tool("new/bin/opt", "91.0.0", 1);
    var own = tool("new/bin/count", "91.0.0", 1);
    var first = toolchains.all(root.resolve("a.ll"), TRUSTED).get(0);
    assertThat(first.tool("FileCheck")).contains(root.resolve("old/bin/FileCheck"));
    assertThat(first.tool("count")).contains(own);
    assertThat(List.of("llc", "llvm-dis")).noneMatch(first::has);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit 0", "exit 127", "kill -TERM $$"})
  void aFailedProbeIsNotRemembered(String failure) throws IOException {
    var broken = write("broken", "", 0);
    script("bin/llc", "[ -e '" + broken + "' ] && " + failure + "\necho LLVM version 90.0.0", 1);
    assertThatThrownBy(this::chosen).isInstanceOf(ToolException.class);
    Files.delete(broken);
    assertThat(chosen().major()).isEqualTo(90);
  }

  @ParameterizedTest
  @CsvSource({
    "bin/opt, true",
    "lib/libLLVM.so.90.0, true",
    "lib/libPolly.so, true",
    "my inputs/a.prof, true",
    "my inputs/list.txt, true",
    "plugin.so, true",
    "my inputs/other.txt, false",
    "bin/llc, false"
  })
  void anAnswerIsKeptUntilAFileThatItDependsOnChanges(String changed, boolean matters)
      throws IOException {
    script("bin/opt", "echo LLVM version 90.0.0; echo $$", 5);
    tool("bin/llc", "90.0.0", 5);
    for (var name :
        List.of(
            "CMakeCache.txt",
            "lib/libLLVM.so.90.0",
            "lib/libPolly.so",
            "plugin.so",
            "my inputs/a.prof",
            "my inputs/list.txt",
            "my inputs/other.txt")) {
      write(name, "", 5);
    }
    var flags =
        List.of(
            "-passes=memprof-use<profile-filename=" + root + "/my inputs/a.prof>,sroa",
            "-list=" + root + "/absent," + root + "/my inputs/list.txt",
            "-load-pass-plugin",
            root + "/plugin.so");
    var llvm = new Llvm(chosen(), processes, Duration.ofMinutes(1), new Cancellation());
    var before = llvm.ask("opt", flags).text();
    Files.setLastModifiedTime(root.resolve(changed), FileTime.from(now));
    assertThat(!llvm.ask("opt", flags).text().equals(before)).isEqualTo(matters);
    assertThat(Stamp.files(llvm.toolchain(), "opt", flags).contains(root.resolve(changed)))
        .isEqualTo(matters);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "kill -TERM $$ ¦ ended from outside, by SIGTERM",
        "kill -HUP $$ ¦ ended from outside, by SIGHUP",
        "echo 'LLVM ERROR: IO failure on output stream: No space left on device' >&2; kill -ABRT $$ ¦ disk space",
        "echo 'llc: error: Too many open files' >&2; exit 1 ¦ ulimit -n",
        "echo 'llc: error while loading shared libraries: libz.so' >&2; exit 127 ¦ libz.so",
        "rm irlens.*; rmdir \"$PWD\" ¦ temporary folder was removed"
      })
  void theMachinesTroubleIsNoAnswer(String behaviour, String message) throws IOException {
    assertThatThrownBy(() -> runDoing(behaviour))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.ll:1:1: error: expected type\\nx ; No space left on device\\n^",
        "Bad call\\n  call void asm \"Too many open files\"",
        "LLVM ERROR: out of memory"
      })
  void quotedInputAndAHugeAllocationAreAnswers(String log) throws IOException {
    assertThat(runDoing("printf '" + log + "\\n' >&2; exit 1").status()).isEqualTo(1);
  }

  @Test
  void aToolThatCannotBeExecutedIsNamed() throws IOException {
    tool("bin/llc", "90.0.0", 1);
    write("bin/opt", "half linked", 1);
    var llvm = new Llvm(chosen(), processes, Duration.ofMinutes(1), new Cancellation());
    assertThatThrownBy(() -> llvm.ask("opt", List.of()))
        .isInstanceOf(ToolException.class)
        .hasMessageContainingAll("opt", "Permission denied");
  }

  private Outcome runDoing(String behaviour) throws IOException {
    script("bin/llc", "[ \"$1\" = --version ] && exec echo LLVM version 90.0.0\n" + behaviour, 1);
    return new Llvm(chosen(), processes, Duration.ofMinutes(1), new Cancellation())
        .ask("llc", List.of());
  }

  private Toolchain chosen() {
    return toolchains.choose(root.toString(), null, TRUSTED).get(0);
  }

  private Path tool(String name, String version, int hoursOld) throws IOException {
    return script(name, "echo LLVM version " + version, hoursOld);
  }

  private Path script(String name, String text, int hoursOld) throws IOException {
    var file = write(name, "#!/bin/sh\n" + text + "\n", hoursOld);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }

  private Path write(String name, String text, int hoursOld) throws IOException {
    var file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return Files.setLastModifiedTime(file, FileTime.from(now.minus(Duration.ofHours(hoursOld))));
  }
}
