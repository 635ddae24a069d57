package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that {@code llvm-as} prints is lost. */
class VerifierOutputTest {
  private static final String UNVERSIONED =
      Run.read(Run.RESOURCES.resolve("cases/debug-version-missing.ll"));
  private static final String REJECTED =
      "define void @f(ptr %p) {\n  %v = load volatile i32, ptr %p, !nonnull !{}\n  ret void\n}\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"22", "bundled"})
  void theLinesThatTheWarningGivesKeepTheDebugInformation(String llvm) {
    var as = Needs.tool("llvm-as-22");
    var found = verify(llvm, UNVERSIONED);
    assertThat(found).map(VerifierOutputTest::place).containsExactly("warning 8");
    var advice =
        Pattern.compile("Add (.*})\\. List it with (.*})\\.")
            .matcher(found.get(0).path("message").asText());
    assertThat(advice.find()).as("%s", found).isTrue();
    var mended = UNVERSIONED + advice.group(1) + "\n" + advice.group(2) + "\n";
    var plain = Run.of(new ProcessBuilder(Run.words(as, "-disable-output")), mended);
    assertThat(plain.ok().err()).isEmpty();
  }

  @Test
  void eachWayToMissTheVersionIsShownWhereItIsMended() {
    var old = "!llvm.module.flags = !{!9}\n!9 = !{i32 2, !\"Debug Info Version\", i32 1}\n";
    assertWarning(UNVERSIONED + old, 16, "its version is 1 and not 3");
    var unlisted = "!llvm.module.flags = !{}\n!9 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    assertWarning(UNVERSIONED + unlisted, 16, "List !9 in !llvm.module.flags.");
    assertWarning(UNVERSIONED + "!llvm.module.flags = !{}\n", 8, "List !6 in !llvm.module.flags.");
    assertWarning(UNVERSIONED.replace("!llvm.dbg.cu = !{!0}", ""), 4, "has no \"Debug Info");
    assertThat(verify("bundled", UNVERSIONED + REJECTED))
        .map(VerifierOutputTest::place)
        .containsExactly("warning 8", "error 16");
  }

  @ParameterizedTest
  @ValueSource(strings = {"llvm-as: warning: the moon is full", "the moon is full"})
  void whatNoReaderUnderstandsIsShownOnce(String noise) {
    var tools = FakeToolchain.create(folder.resolve("llvm"), "").folder();
    var as = tools.resolve("llvm-as");
    var say = "echo '" + noise + "' >&2\n";
    Run.write(as, Run.read(as).replace("\nexec ", "\n" + say + say + "exec "));
    for (var text : List.of("declare void @f()\n", REJECTED, "declare void @f(i8 align 3)\n")) {
      var found = verify(tools.toString(), text);
      var plain = verify("bundled", text);
      assertThat(found).containsAll(plain);
      assertThat(found)
          .filteredOn(each -> !plain.contains(each))
          .map(each -> place(each) + " " + each.path("message").asText())
          .containsExactly("warning 1 llvm-as printed: " + noise);
    }
  }

  @Test
  void anAbortIsShownOnTheInstructionThatCausesIt() {
    Needs.tool("llvm-as-22");
    var text =
        """
        declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, i32, <2 x i1>, <2 x i32>)
        define void @f(ptr %p, <2 x i1> %m) {
          call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 4, <2 x i1> %m, <2 x i32> poison)
          call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 3, <2 x i1> %m, <2 x i32> poison)
          ret void
        }
        """;
    assertThat(verify("22", text)).map(VerifierOutputTest::place).containsExactly("error 4");
  }

  private void assertWarning(String text, int line, String words) {
    var found = verify("bundled", text);
    assertThat(found).map(VerifierOutputTest::place).containsExactly("warning " + line);
    assertThat(found.get(0).path("message").asText()).contains(words);
  }

  private List<JsonNode> verify(String llvm, String text) {
    var file = Run.write(folder.resolve("module.ll"), text);
    var report = Run.check("--stage", "verify", "--llvm", llvm, file);
    return report.path("diagnostics").valueStream().toList();
  }

  private static String place(JsonNode diagnostic) {
    return diagnostic.path("severity").asText() + " " + diagnostic.path("line");
  }
}
