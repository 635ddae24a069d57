package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multisets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Remarks, analyses and uniformity, on the command line and in the editor. */
class KnowledgeTest {
  private static final Path FILE = Run.RESOURCES.resolve("knowledge.ll");
  private static final Pattern RECORD =
      Pattern.compile(
          "(?ms)^--- !\\w+\\nPass: +(\\S+)\\nName: +(\\S+)\\n.*?^Function: +'?([^'\\n]+)");

  @BeforeAll
  static void needsLlvm() {
    Needs.tool("opt-22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tasks.ll", "gemm-amdgcn.ll"})
  void putsTheRemarksOfPlainOptInTheirFunctions(String name) {
    var file = Workloads.get(name);
    var yaml =
        Run.of("opt-22", "-O2", "-disable-output", "-pass-remarks-output=-", file).ok().out();
    var plain = HashMultiset.<String>create();
    for (var each : RECORD.matcher(yaml).results().toList()) {
      var function = each.group(3).replaceFirst("\\.(resume|destroy|cleanup|noalloc)$", "");
      plain.add(each.group(1) + " " + each.group(2) + " " + function);
    }
    var lines = Run.read(file).lines().toList();
    var placed = HashMultiset.<String>create();
    int onHeaders = 0;
    for (var each : Run.report("remarks", "--llvm", "22", file).get(0).path("remarks")) {
      int at = each.path("line").asInt() - 1;
      onHeaders += lines.get(at).startsWith("define") ? 1 : 0;
      while (!lines.get(at).startsWith("define")) {
        assertThat(lines.get(at--)).isNotEqualTo("}");
      }
      var function = lines.get(at).replaceFirst("[^@]*@\"?([^(\"]+).*", "$1");
      assertThat(each.path("function").asText()).isEqualTo(function);
      placed.add(each.path("pass").asText() + " " + each.path("name").asText() + " " + function);
    }
    int both = Multisets.intersection(plain, placed).size();
    System.out.printf(
        "%s: %d of %d remarks of plain opt are in their function; irlens has %d, %d on a header%n",
        name, both, plain.size(), placed.size(), onHeaders);
    assertThat(plain.size()).isGreaterThan(10);
    assertThat(both).isGreaterThan(Math.max(plain.size(), placed.size()) * 95 / 100);
  }

  @Test
  void printsEachRemarkOnItsLine() {
    var out = Run.irlens("remarks", "--llvm", "22", "--function", "sum", FILE).ok().out();
    assertThat(out)
        .contains(
            lineOf("%squared =") + ": passed: 'square' inlined into 'sum' with (cost=",
            lineOf("%step =") + ": passed: hoisting mul [licm]",
            lineOf("fill:") + ": passed: vectorized loop",
            lineOf("notify:") + ": missed: loop not vectorized",
            lineOf("%after =") + ": missed: load of type i32 not eliminated",
            "(clobbered by: line " + lineOf("call void @external(ptr %q)") + ")")
        .doesNotContain("unoptimised", "irlens.ll", "callsite");
  }

  @Test
  void givesTheKindAndPassOfARemarkWithTheBundledLlvm() {
    assertThat(Run.irlens("remarks", "--llvm", "bundled", FILE).ok().out())
        .contains(
            lineOf("%step =") + ": passed: hoisting mul [licm]",
            lineOf("notify:") + ": missed: loop not vectorized [loop-vectorize]",
            ": analysis: loop not vectorized: call instruction cannot be vectorized")
        .doesNotContain("irlens.ll", "callsite");
  }

  @Test
  void showsTheRemarksThatFlagsAskForAndKeepsTheFigures() {
    var plain = Run.check("--llvm", "22", FILE);
    var asked =
        Run.check(
            "--llvm",
            "22",
            "--opt-flag=-pass-remarks=licm",
            "--opt-flag=-pass-remarks-missed=gvn",
            "--llc-flag=-pass-remarks-analysis=prolog",
            FILE);
    assertThat(Run.coded(plain, "remark")).isEmpty();
    assertThat(Run.coded(asked, "toolchain")).isEmpty();
    assertThat(Run.coded(asked, "remark"))
        .map(each -> each.path("line") + " " + each.path("message").asText())
        .allMatch(each -> each.matches("\\d+ (licm|gvn|prologepilog): .*"))
        .contains(lineOf("%step =") + " licm: hoisting mul")
        .anyMatch(each -> each.startsWith(lineOf("%after =") + " gvn: load"))
        .anyMatch(each -> each.startsWith(lineOf("define i32 @sum") + " prologepilog"));
    assertThat(PlainTools.figures(asked).stream().filter(each -> each.matches(".* \\d+")))
        .isNotEmpty()
        .isEqualTo(
            PlainTools.figures(plain).stream().filter(each -> each.matches(".* \\d+")).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"22", "19"})
  void hoversTellWhatLlvmKnows(String version) {
    Needs.tool("opt-" + version);
    try (var editor = new Editor(Map.of("llvm", version))) {
      var buffer = editor.open(Run.read(FILE));
      buffer.settled();
      assertThat(buffer.hover("%five =")).contains("Hover again");
      assertThat(hover(buffer, "%five =")).contains("EarlyCSEPass folds it to `i32 5`");
      assertThat(hover(buffer, "%again ="))
          .contains("replaces it by `%wide`", "Demanded bits | `0xf`", "`[0,256)`");
      assertThat(hover(buffer, "%unused =")).contains("removes it");
      assertThat(hover(buffer, "%unused =")).doesNotContain("folds");
      assertThat(hover(buffer, "%7 =")).contains("LoopFullUnrollPass removes it");
      assertThat(hover(buffer, "%twice =")).contains("%twice = shl i32 %before, 1");
      assertThat(hover(buffer, "%at =")).contains("{%p,+,4}", "(3996 + %p)");
      assertThat(hover(buffer, "%step ="))
          .contains("hoisting mul", "Cost")
          .doesNotContain("Demanded");
      assertThat(hover(buffer, "%after ="))
          .contains("clobbered by: line " + lineOf("call void @external(ptr %q)"));
      assertThat(hover(buffer, "call i32 @‸kept")).contains("noinline");
      assertThat(hover(buffer, "fill:")).contains("as written: `1000`.", "vectorized loop");
      assertThat(hover(buffer, "notify:")).contains("%n", "at most 4294967296", "not vectorized");
      assertThat(hover(buffer, "\n‸3:")).contains("in registers: `5`.", "completely unrolled");

      buffer.replace("add i32 2, 3", "add i32 2, 4");
      assertThat(buffer.hover("%five =")).doesNotContain("i32 5");
      buffer.settled();
      assertThat(hover(buffer, "%five =")).contains("folds it to `i32 6`");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"22", "bundled"})
  void hintsAtLoopsAndCallsUnlessSwitchedOff(String version) {
    try (var editor = new Editor(Map.of("llvm", version))) {
      var buffer = editor.open(Run.read(FILE));
      buffer.settled();
      Editor.eventually("hints", () -> !hints(buffer).isEmpty());
      assertThat(hints(buffer))
          .containsExactly(
              lineOf("%squared =") + " inlined",
              lineOf("%other =") + " not inlined",
              lineOf("fill:") + " vectorised ×4",
              lineOf("notify:") + " not vectorised",
              lineOf("\n3:") + 1 + " fully unrolled");
      editor.tell(
          "workspace/didChangeConfiguration",
          Map.of("settings", Map.of("llvm", version, "remarkHints", false)));
      buffer.settled();
      assertThat(hover(buffer, "fill:")).contains("vectorized loop");
      assertThat(hints(buffer)).isEmpty();
    }
  }

  @Test
  void marksWhatIsDivergentAndFollowsItToItsSource() {
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(Run.RESOURCES.resolve("cases/gpu-barrier-divergent.ll"));
      buffer.settled();
      assertThat(hover(buffer, "‸br i1 %low"))
          .contains("Divergent", "`%low` ← `%id`", "comes from `@llvm.amdgcn.workitem.id.x`");
      assertThat(hover(buffer, "%many =")).contains("Uniform");
      assertThat(divergentTokens(buffer)).containsExactly("%id", "%low", "%id", "br", "%low");
      assertThat(buffer.command("graph", "function", "halves").path("nodes"))
          .filteredOn(node -> node.path("divergent").asBoolean())
          .map(node -> node.path("name").asText())
          .containsExactly("entry");
    }
  }

  private static String hover(Buffer buffer, String place) {
    Editor.eventually(place, () -> !buffer.hover(place).contains("Hover again"));
    return buffer.hover(place);
  }

  private static List<String> hints(Buffer buffer) {
    var range = Map.of("start", buffer.position(0), "end", buffer.position(buffer.text().length()));
    return buffer
        .request("inlayHint", "range", range)
        .valueStream()
        .map(hint -> (hint.at("/position/line").asInt() + 1) + " " + hint.path("label").asText())
        .filter(hint -> !hint.contains("spill") && !hint.contains("reload"))
        .toList();
  }

  private static List<String> divergentTokens(Buffer buffer) {
    var data = buffer.request("semanticTokens/full").path("data");
    var lines = buffer.text().lines().toList();
    var tokens = new ArrayList<String>();
    int line = 0;
    int column = 0;
    for (int i = 0; i < data.size(); i += 5) {
      line += data.get(i).asInt();
      column = data.get(i + 1).asInt() + (data.get(i).asInt() == 0 ? column : 0);
      if (data.get(i + 4).asInt() == 1) {
        tokens.add(lines.get(line).substring(column, column + data.get(i + 2).asInt()));
      }
    }
    return tokens;
  }

  private static long lineOf(String place) {
    var text = Run.read(FILE);
    return text.substring(0, text.indexOf(place)).chars().filter(c -> c == '\n').count() + 1;
  }
}
