package dev.irlens.eclipse.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CompileTest {
  @Test
  void theFilesTargetComesBeforeThePreferredAndTheUsualOne() {
    var preferred = List.of("x86-64", "gfx1100");
    assertThat(Compile.Family.GCN.target(List.of("sm_90", "gfx908"), preferred))
        .isEqualTo("gfx908");
    assertThat(Compile.Family.GCN.target(List.of("sm_90"), preferred)).isEqualTo("gfx1100");
    assertThat(Compile.Family.PTX.target(List.of("gfx908"), preferred)).isEqualTo("sm_80");
  }
}
