package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Checked;
import dev.irlens.passes.lit.LitTest;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.tool.Trust;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is kept of each run of FileCheck. */
class CheckedTest {
  @Test
  void theInputIsKeptWhetherFileCheckPassesOrFails() {
    Needs.file("/usr/lib/llvm-22/bin/FileCheck");
    var text =
        """
        ; RUN: opt -S -passes=instcombine < %s | FileCheck %s
        ; RUN: opt -S < %s > %t && FileCheck %s --input-file %t
        ; CHECK: shl
        define i32 @f(i32 %x) {
          %r = mul i32 %x, 2
          ret i32 %r
        }
        """;
    var snapshot = Snapshot.of(text);
    var script = Script.read(snapshot);
    try (var processes = new Processes()) {
      var toolchain =
          new Toolchains(processes, null).choose("22", null, new Trust(true, List.of())).get(0);
      var llvm = new Llvm(toolchain, processes, Duration.ofSeconds(60), new Cancellation());
      var checked =
          LitTest.run(snapshot, script, null, llvm).results().stream()
              .flatMap(line -> line.checked().stream())
              .toList();

      assertThat(checked).extracting(Checked::passed).containsExactly(true, false);
      assertThat(checked.get(0).input())
          .isEqualTo(
              Run.of(new ProcessBuilder("opt-22", "-S", "-passes=instcombine"), text).ok().out());
      var failed = checked.get(1);
      assertThat(failed.line()).isEqualTo(script.lines().get(1).span());
      assertThat(failed.arguments()).containsExactly("%s", "--input-file", "%t");
      assertThat(failed.input()).contains("%r = mul");
      assertThat(failed.messages()).startsWith("%s:3:10: error:");
    }
  }
}
