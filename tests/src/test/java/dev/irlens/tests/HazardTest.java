package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Valid IR that goes wrong. The files in {@code hazards} say in comments what each line gets. */
class HazardTest {
  private static final Set<String> CODES =
      Set.of("undefined-behavior", "alloca-in-loop", "large-aggregate", "convergence");
  private static final Pattern EXPECTATION =
      Pattern.compile(" ; => ([\\w-]+): (.*?)(?: \\| (.*?) \\| (.*))?$", Pattern.MULTILINE);

  @TempDir Path folder;

  @BeforeAll
  static void needsLlvm() {
    Needs.tool("opt-22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text.ll", "pipeline.ll", "gpu.ll"})
  void findsWhatIsMarkedAndNothingElseAndEachFixCures(String name) {
    var marked = Run.read(Run.RESOURCES.resolve("hazards").resolve(name));
    var text = EXPECTATION.matcher(marked).replaceAll("");
    var lines = marked.lines().toList();
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(text);
      var found = hazards(buffer.settled());
      var rest = new ArrayList<>(found);
      for (int i = 0; i < lines.size(); i++) {
        var expected = EXPECTATION.matcher(lines.get(i));
        if (!expected.find()) {
          continue;
        }
        int line = i;
        var own =
            found.stream().filter(each -> each.at("/range/start/line").asInt() == line).toList();
        assertThat(own).as(lines.get(i)).hasSize(1);
        assertThat(own.get(0).path("code").asText()).isEqualTo(expected.group(1));
        assertThat(own.get(0).path("message").asText()).contains(expected.group(2));
        rest.removeAll(own);
        var fixes =
            buffer.actions(Map.of("line", line, "character", 0)).stream()
                .filter(each -> each.at("/diagnostics/0/code").asText().equals(expected.group(1)))
                .filter(each -> !each.path("title").asText().startsWith("Ignore"))
                .toList();
        if (expected.group(3) == null) {
          assertThat(fixes).as(lines.get(i)).isEmpty();
          continue;
        }
        assertThat(fixes)
            .anyMatch(each -> each.path("title").asText().startsWith(expected.group(3)));
        for (var fix : fixes) {
          var fixed = buffer.with(fix.path("edit"));
          if (fix.path("title").asText().startsWith(expected.group(3))) {
            assertThat(fixed).contains(expected.group(4));
          }
          Run.of(new ProcessBuilder("opt-22", "-disable-output"), fixed).ok();
          var after = editor.open(fixed);
          // Marking a wrapper also cures the call of it in another.
          assertThat(hazards(after.settled()))
              .as(fix.toString())
              .hasSizeBetween(found.size() - 2, found.size() - 1)
              .noneMatch(
                  each ->
                      each.path("message").equals(own.get(0).path("message"))
                          && each.at("/range/start/line").asInt() == line);
          after.close();
        }
      }
      assertThat(rest).isEmpty();
    }
  }

  @Test
  void followsAnEditToTheCallee() {
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(Run.RESOURCES.resolve("cases/ub-calling-convention.ll"));
      assertThat(hazards(buffer.settled())).singleElement().asString().contains("has ccc");
      buffer.replace("internal fastcc", "internal");
      assertThat(hazards(buffer.settled())).singleElement().asString().contains("has fastcc");
    }
  }

  @Test
  void isQuietInATest() {
    var text = Run.read(Run.RESOURCES.resolve("cases/ub-store-to-constant.ll"));
    var file =
        Run.write(folder.resolve("test.ll"), "; RUN: opt -S -passes=instcombine %s\n" + text);
    assertThat(Run.coded(Run.check(file), "undefined-behavior"))
        .singleElement()
        .matches(each -> each.path("quiet").asBoolean());
  }

  @Test
  void blamesALargeAggregateForATimeOut() {
    var text = Run.read(Run.RESOURCES.resolve("cases/aggregate-huge-copy.ll"));
    var file = Run.write(folder.resolve("huge.ll"), text.replace("4000", "60000"));
    assertThat(Run.coded(Run.check("--llvm", "22", "--timeout", "1", file), "timeout"))
        .singleElement()
        .asString()
        .contains("@assign", "large aggregate");
  }

  @Test
  void leavesAFrameAloneThatIsAllocatedWithItsAlignment() {
    var text =
        Run.read(Run.RESOURCES.resolve("cases/frame-overaligned.ll"))
            .replace("@malloc(i64)", "@aligned_alloc(i64, i64)")
            .replace("@malloc(i64", "@aligned_alloc(i64 64, i64");
    var report = Run.check("--llvm", "22", Run.write(folder.resolve("frame.ll"), text));
    assertThat(report.at("/frames/0/align").asInt()).isEqualTo(64);
    assertThat(Run.coded(report, "coroutine")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tasks.ll", "limits-amdgcn.ll"})
  void isSilentOnClangsOutput(String name) {
    var report = Run.check("--llvm", "22", "--stage", "transform", Workloads.get(name));
    assertThat(report.path("runs")).isNotEmpty();
    assertThat(hazards(report.path("diagnostics").valueStream().toList())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "i686-linux-gnu ¦ -O2 ¦ _Complex double f(_Complex double a, _Complex double b) { return a * b / a; }",
        "i686-pc-windows-msvc ¦ -O2 ¦ void f() { throw 1; }",
        "amdgcn-amd-amdhsa ¦ -O0 ¦ [[clang::device_kernel]] void f(float *p, int n) { int i; for (i = __builtin_amdgcn_workitem_id_x(); i < 256; i += 64) p[i] = 0; for (i = 0; i < n; i++) __builtin_amdgcn_s_barrier(); }"
      })
  void isSilentOnWhatClangWritesForOtherTargets(String triple, String level, String source) {
    var clang =
        Run.words(
            Needs.tool("clang-22"),
            "--target=" + triple,
            level,
            "-nogpulib",
            "-xc++",
            "-S",
            "-emit-llvm",
            "-o-",
            "-");
    var file =
        Run.write(folder.resolve("a.ll"), Run.of(new ProcessBuilder(clang), source).ok().out());
    var target = triple.startsWith("amdgcn") ? List.of("--target", "gfx90a") : List.of();
    var report = Run.check("--llvm", "22", "--stage", "transform", target, file);
    assertThat(Run.errors(report)).isEmpty();
    assertThat(hazards(report.path("diagnostics").valueStream().toList())).isEmpty();
  }

  private static List<JsonNode> hazards(List<JsonNode> diagnostics) {
    return diagnostics.stream().filter(each -> CODES.contains(each.path("code").asText())).toList();
  }
}
