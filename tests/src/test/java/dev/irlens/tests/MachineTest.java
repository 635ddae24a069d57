package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The machine's trouble is named as such, and is neither success nor a fault of the IR. */
class MachineTest {
  private static final String FUNCTION = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "check --stage model --format json a.ll > /dev/full",
        "check --stage model --format sarif a.ll >&-",
        "compile --passes none a.ll > /dev/full",
        "compile --passes none -o /dev/full a.ll",
        "--version > /dev/full",
        "generate-completion > /dev/full"
      })
  void lostOutputIsAFailure(String arguments) {
    Needs.file("/dev/full");
    var run = shell("irlens " + arguments);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err().lines()).singleElement().asString().startsWith("irlens: Cannot write");
  }

  @Test
  void soIsAClosedPipe() throws IOException, InterruptedException {
    var process =
        new ProcessBuilder(Run.words(Run.DIST.resolve("bin/irlens"), "check", "--stage=model", "-"))
            .start();
    process.getInputStream().close();
    try (var input = process.outputWriter()) {
      input.write("nonsense");
    }
    assertThat(process.errorReader().lines()).singleElement().asString().contains("Broken pipe");
    assertThat(process.waitFor()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "4, check a.ll",
    "4, toolchains",
    "16, check b.ll",
    "16, compile b.ll",
    "16, passes b.ll"
  })
  void aSmallHeapGivesAdviceAndNoStackTrace(int megabytes, String arguments) {
    var text = new StringBuilder();
    for (int i = 0; i < 100_000; i++) {
      text.append(FUNCTION.replace("@f", "@f" + i));
    }
    Run.write(folder.resolve("b.ll"), text.toString());
    var run = shell("IRLENS_JAVA_OPTS=-Xmx" + megabytes + "m irlens " + arguments);
    assertThat(run.status()).isNotZero();
    assertThat(run.out() + run.err()).contains("IRLENS_JAVA_OPTS").doesNotContain("java.", "\tat ");
  }

  @Test
  void aLimitOnCpuTimeBelowTheTimeoutChangesNothing() {
    assertThat(shell("ulimit -t 100; irlens resources a.ll").ok().out()).contains("stackBytes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "ulimit -t 8 ¦ kill -XCPU $$ ¦ ulimit -t",
        "ulimit -v 60000000 ¦ echo 'LLVM ERROR: out of memory' >&2; kill -ABRT $$ ¦ ulimit -v",
        "true ¦ kill -TERM $$ ¦ SIGTERM"
      })
  void aToolThatTheMachineStopsIsRunOnceAndBlamesNoFunction(
      String limit, String behaviour, String message) {
    var toolchain = FakeToolchain.create(folder.resolve("tools"), behaviour);
    var report =
        shell(limit + "; irlens check --format json --llvm tools --passes none a.ll").json();
    var errors = Run.errors(report.at("/files/0"));
    assertThat(errors).singleElement().asString().contains(message).doesNotContain("@f", "crash");
    assertThat(errors.get(0).path("code").asText()).isEqualTo("toolchain");
    assertThat(toolchain.compilations()).isEqualTo(1);
  }

  @Test
  void theNextEditAfterTheTemporaryFolderIsRemovedGetsItsFigures() throws IOException {
    var temporary = Files.createDirectory(folder.resolve("temporary"));
    var server = Editor.server();
    server.environment().put("TMPDIR", temporary.toString());
    try (var editor = new Editor(server, Map.of("passes", "none"), List.of())) {
      var buffer = editor.open(FUNCTION);
      assertThat(buffer.settled()).isEmpty();
      Editor.eventually("spares wait", () -> temporary.toFile().list().length >= 2);
      MoreFiles.deleteRecursively(
          Files.move(temporary, folder.resolve("removed")), RecursiveDeleteOption.ALLOW_INSECURE);
      assertThat(buffer.replace("ret i32 %x", "ret i32 7").settled()).isEmpty();
      assertThat(buffer.lenses()).isNotEmpty();
    }
  }

  private Run shell(String line) {
    Run.write(folder.resolve("a.ll"), FUNCTION);
    var builder = new ProcessBuilder("sh", "-c", line).directory(folder.toFile());
    builder.environment().merge("PATH", Run.DIST + "/bin", (old, own) -> own + ":" + old);
    return Run.of(builder, "");
  }
}
