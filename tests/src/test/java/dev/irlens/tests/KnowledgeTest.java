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
import org.junit.jupiter.api.io.TempDir;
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

  @Test
  void followsADivergentValueRoundALoopAndThroughABranch() {
    var text =
        """
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) "target-cpu"="gfx90a" {
        entry:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %odd = trunc i32 %id to i1
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %join ]
          %count = phi i32 [ 0, %entry ], [ %joined, %join ]
          br i1 %odd, label %then, label %join
        then:
          %more = add i32 %count, 1
          br label %join
        join:
          %joined = phi i32 [ %more, %then ], [ %count, %loop ]
          %next = add i32 %i, 1
          %again = icmp ult i32 %next, %n
          br i1 %again, label %loop, label %exit
        exit:
          store i32 %joined, ptr addrspace(1) %p
          ret void
        }
        """;
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(text);
      buffer.settled();
      assertThat(hover(buffer, "%more =")).contains("`%count` ← `%joined` ← `%odd` ← `%id`");
      assertThat(hover(buffer, "%i =")).contains("Range, unsigned | `[0,4294967295)`");
    }
  }

  @Test
  void tellsAValueFromItsPeeledCopy() {
    var text =
        """
        declare void @use(i32)
        define void @f(i32 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %first = phi i32 [ 1, %entry ], [ 0, %loop ]
          call void @use(i32 %first)
          %next = add i32 %i, 1
          %done = icmp eq i32 %next, %n
          br i1 %done, label %exit, label %loop
        exit:
          ret void
        }
        """;
    try (var editor = new Editor(Map.of("llvm", "22", "target", "x86-64"))) {
      var buffer = editor.open(text);
      buffer.settled();
      assertThat(hover(buffer, "%done =")).contains("it ends as").doesNotContain(".peel");
    }
  }

  @Test
  void keepsTheRemarksOfNestedLoopsApart(@TempDir Path folder) {
    var source =
        """
        void use(int);
        void nest(int *p, int n) { for (int i = 0; i < n; i++) for (int j = 0; j < 4; j++) use(p[j]); }
        void clear(int *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }
        """;
    var text = fromClang(source, "-O2", "-g", "-Xclang", "-disable-llvm-passes");
    var out =
        Run.irlens("remarks", "--llvm", "22", Run.write(folder.resolve("a.ll"), text)).ok().out();
    assertThat(out)
        .contains(
            ":" + lineIn(text, "for.cond:") + ": missed: loop not vectorized",
            ":" + lineIn(text, "for.cond1:") + ": passed: completely unrolled",
            "intrinsic [loop-idiom]")
        .doesNotContain(":" + lineIn(text, "for.cond1:") + ": missed: loop not vectorized");
  }

  @Test
  void countsTheTurnsOfALoopUnderOptnone() {
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer =
          editor.open(
              fromClang("void use(int); void f() { for (int j = 0; j < 4; j++) use(j); }", "-O0"));
      buffer.settled();
      assertThat(hover(buffer, "for.cond:")).contains("in registers: `5`.", "`optnone`");
    }
  }

  private static String fromClang(String source, String... flags) {
    var command =
        Run.words(
            Needs.tool("clang-22"),
            flags,
            "-fno-discard-value-names",
            "-xc",
            "-S",
            "-emit-llvm",
            "-o-",
            "-");
    return Run.of(new ProcessBuilder(command), source).ok().out();
  }

  static String hover(Buffer buffer, String place) {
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
    return lineIn(Run.read(FILE), place);
  }

  private static long lineIn(String text, String place) {
    return text.substring(0, text.indexOf(place)).chars().filter(c -> c == '\n').count() + 1;
  }
}
