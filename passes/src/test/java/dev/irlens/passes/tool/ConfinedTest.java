package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Background runs with the flags of a RUN line, on the bundled LLVM. */
class ConfinedTest {
  private static final byte[] FUNCTION =
      "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n".getBytes(UTF_8);

  @TempDir Path folder;
  private final Processes processes = new Processes();
  private Llvm llvm;

  @BeforeEach
  void findTheBundledLlvm() {
    var toolchain =
        new Toolchains(processes, Path.of(System.getProperty("irlens.bundled")))
            .choose("bundled", null, new Trust(true, List.of()))
            .get(0);
    llvm = new Llvm(toolchain, processes, Duration.ofMinutes(1), new Cancellation());
  }

  @AfterEach
  void endTheTools() {
    processes.close();
  }

  @Test
  void aFlagWritesTheUsersFileOnlyWhenUnconfined() throws IOException {
    processes.keepSpares();
    var notes = Files.writeString(folder.resolve("my notes.yaml"), "mine");
    var flags = List.of("-pass-remarks-output=" + notes);
    for (int spaces = 0; spaces < 3; spaces++) {
      var input = (new String(FUNCTION, UTF_8) + " ".repeat(spaces)).getBytes(UTF_8);
      assertThat(llvm.confined().run("llc", flags, input).text()).contains("f:");
    }
    assertThat(notes).hasContent("mine");
    llvm.run("llc", flags, FUNCTION);
    assertThat(notes).content().contains("!Analysis");
  }

  @Test
  void theStandInForOptIsConfinedToo() {
    var flags = List.of("-S", "-o=" + folder.resolve("out.ll"));
    assertThat(llvm.confined().run("opt", flags, FUNCTION).succeeded()).isTrue();
    assertThat(folder).isEmptyDirectory();
    llvm.run("opt", flags, FUNCTION);
    assertThat(folder.resolve("out.ll")).exists();
  }

  @Test
  void aWriteThatCannotGoToACopyIsRefused() {
    var flags = List.of("-o", "../" + folder.getFileName() + "/out.s");
    assertThatThrownBy(() -> llvm.confined().run("llc", flags, FUNCTION))
        .isInstanceOf(Refusal.class);
    assertThat(folder).isEmptyDirectory();
    llvm.run("llc", flags, FUNCTION);
    assertThat(folder.resolve("out.s")).exists();
  }

  @Test
  void aFolderThatAFlagNamesIsReadAsItIsNow() throws IOException {
    processes.keepSpares();
    var module = "module asm \".include \\22part.s\\22\"".getBytes(UTF_8);
    for (var name : List.of("first", "second")) {
      Files.writeString(folder.resolve("part.s"), name + " = 1\n");
      assertThat(llvm.confined().run("llc", List.of("-I=" + folder), module).text()).contains(name);
    }
  }

  @Test
  @Timeout(60)
  void aSpareWaitsAndTakesTheNextInput() throws InterruptedException {
    processes.keepSpares();
    var flags = List.of("-pass-remarks-output=" + folder.resolve("notes.yaml"));
    llvm.confined().run("llc", flags, FUNCTION);
    while (ProcessHandle.current().children().findAny().isEmpty()) {
      Thread.sleep(10);
    }
    var spare = ProcessHandle.current().children().findAny().orElseThrow();
    assertThat(llvm.confined().run("llc", flags, "@g = global i8 0".getBytes(UTF_8)).text())
        .contains("g:");
    assertThat(spare.isAlive()).isFalse();
    assertThat(folder).isEmptyDirectory();
  }
}
