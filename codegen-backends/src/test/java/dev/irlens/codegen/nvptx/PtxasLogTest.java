package dev.irlens.codegen.nvptx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.passes.tool.Outcome;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The logs are in the form that ptxas 13 prints. */
class PtxasLogTest {
  @Test
  void eachLineIsAnObjectionOnItsLineOrIsShownUnread() {
    var log =
        """
        ptxas /tmp/module.ptx, line 21; error   : Feature 'x' requires .target sm_80 or higher
        ptxas warning : Stack size cannot be statically determined
        ptxas info    : 0 bytes gmem
        something new
        ptxas fatal   : Ptx assembly aborted due to errors
        """;
    assertThat(read(255, log))
        .containsExactly(
            "codegen-error error 21", "codegen-warning warning 0", "toolchain information 0");
  }

  @Test
  void aFailureWithoutAWordIsStillAnError() {
    assertThat(read(1, "")).containsExactly("codegen-error error 0");
    assertThat(read(139, "")).containsExactly("codegen-error error 0");
  }

  @Test
  void anExternIsPlacedOnItsCallInBothLayoutsOfLlvm() {
    var head = ".extern .func  (.param .b32 r) sinf\n.extern .func  (.param .b32 r) vprintf\n";
    for (var call :
        List.of(
            "\t{\n\tcall.uni (retval0), sinf, (param0);\n", "\tcall.uni (retval0), \n\tsinf, \n")) {
      assertThat(PtxasLog.unresolved(head + call, "", "sm_80"))
          .singleElement()
          .matches(found -> found.line() == 4 && found.text().contains("@sinf"));
    }
  }

  private static List<String> read(int status, String log) {
    return PtxasLog.objections(
            new Outcome(Outcome.Ending.EXITED, status, new byte[0], log, Map.of()), "sm_75")
        .stream()
        .map(each -> each.code().id() + " " + each.severity().id() + " " + each.line())
        .toList();
  }
}
