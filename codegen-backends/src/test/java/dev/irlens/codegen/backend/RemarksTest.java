package dev.irlens.codegen.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irlens.passes.tool.ToolException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RemarksTest {
  @Test
  void roundsAddUpAndLoopsAreNotCountedTwice() {
    var remarks =
        read(
            remark("LoopSpillReloadCopies", "f", "NumSpills: '100'")
                + remark("SpillReloadCopies", "f", "NumSpills: '3'", "NumReloads: '4'")
                + remark("SpillReloadCopies", "f", "NumFoldedSpills: '2'", "NumReloads: '5'")
                + remark("SpillReloadCopies", "g", "NumFoldedReloads: '1'"));
    assertThat(remarks.spills("f")).isEqualTo(5);
    assertThat(remarks.reloads("f")).isEqualTo(9);
    assertThat(remarks.spills("g")).isZero();
    assertThat(remarks.reloads("g")).isEqualTo(1);
  }

  @Test
  void aFormulaIsNoFigure() {
    var remarks =
        read(
            remark(
                "NumVGPR",
                "'a: b'",
                "String: '    VGPRs: '",
                "NumVGPR: 'max(32, callee.num_vgpr)'",
                "DynamicStack: 'True'",
                "ScratchSize: '4294967296'"));
    assertThat(remarks.of("a: b")).isEqualTo(Map.of("DynamicStack", 1L, "ScratchSize", 1L << 32));
  }

  @Test
  void noRemarksAreEmptyAndBrokenOnesAnError() {
    assertThat(read("").of("f")).isEmpty();
    assertThatThrownBy(() -> read("--- !Missed\nFunction: 'f\n")).isInstanceOf(ToolException.class);
  }

  private static String remark(String name, String function, String... arguments) {
    return "--- !Missed\nPass: regalloc\nName: %s\nFunction: %s\nArgs:\n  - %s\n...\n"
        .formatted(name, function, String.join("\n  - ", arguments));
  }

  private static Remarks read(String yaml) {
    return Remarks.read(yaml.getBytes(UTF_8));
  }
}
