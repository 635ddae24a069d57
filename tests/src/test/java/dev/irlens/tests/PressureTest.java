package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Register pressure on AMDGPU, against plain {@code llc}. */
class PressureTest {
  /** What is live on each line is known, as nothing that is volatile changes its order. */
  private static final String STAIRS =
      """
      target triple = "amdgcn-amd-amdhsa"
      define internal void @stairs() noinline {
        %a = call <16 x i32> asm sideeffect "", "=v"()
        %b = call <8 x i32> asm sideeffect "", "=v"()
        %c = call <4 x i32> asm sideeffect "", "=v"()
        call void asm sideeffect "", "v"(<16 x i32> %a)
        call void asm sideeffect "", "v"(<8 x i32> %b)
        call void asm sideeffect "", "v"(<4 x i32> %c)
        ret void
      }
      define amdgpu_kernel void @k() {
        call void @stairs()
        ret void
      }
      """;

  @TempDir Path folder;

  private static Map<String, Long> plainPeaks(Path file, String cpu) {
    var mir = PlainTools.compile(file, "-mcpu=" + cpu, "-stop-after=machine-scheduler").out();
    var printed =
        Run.of(
                new ProcessBuilder("llc-22", "-mcpu=" + cpu, "-x=mir", "-run-pass=amdgpu-print-rp"),
                mir)
            .ok()
            .err();
    var peaks = new HashMap<String, Long>();
    var function = "";
    for (var line :
        Pattern.compile("(?m)^name: (\\S+)|^ +\\d+ +(\\d+) ").matcher(printed).results().toList()) {
      if (line.group(1) != null) {
        function = line.group(1);
      } else {
        peaks.merge(function, Long.parseLong(line.group(2)), Math::max);
      }
    }
    return peaks;
  }

  private static JsonNode pressure(Object... arguments) {
    return Run.report("pressure", "--llvm", "22", arguments).get(0);
  }

  private static List<String> lines(JsonNode pressure, String kind) {
    return pressure
        .path("lines")
        .valueStream()
        .map(each -> each.path("line") + ":" + each.path(kind))
        .toList();
  }

  @Test
  void everyPeakOfTheWorkloadsIsThatOfLlc() {
    var names = new ArrayList<>(List.of("gemm-amdgcn.ll", "limits-amdgcn.ll"));
    if (Corpus.stride() == 1) {
      names.add("gemm-amdgcn-large.ll");
    }
    for (var name : names) {
      var file = Workloads.get(name);
      var peaks = new HashMap<String, Long>();
      for (var each : pressure(file).path("pressure")) {
        assertThat(each.path("estimated").asBoolean()).as("%s", each).isFalse();
        assertThat(
                each.path("liveAtPeak")
                    .valueStream()
                    .mapToLong(group -> group.path("registers").asLong())
                    .sum())
            .as("the groups of %s", each.path("function"))
            .isEqualTo(each.path("peak").asLong());
        peaks.put(each.path("function").asText(), each.path("peak").asLong());
      }
      assertThat(peaks).isEqualTo(plainPeaks(file, name.startsWith("gemm") ? "gfx1100" : "gfx90a"));
      System.out.printf("Peaks of %s: %d functions%n", name, peaks.size());
    }
  }

  @Test
  void theTileThatTheMessageAllowsDoesNotSpill() {
    var report = Run.check("--llvm", "22", Workloads.get("gemm-amdgcn.ll"));
    var message =
        Run.with(report, "diagnostics", "function", "gemm_spills").stream()
            .filter(each -> each.path("code").asText().equals("spill"))
            .findFirst()
            .orElseThrow()
            .path("message")
            .asText();
    assertThat(message)
        .containsPattern("on line \\d+\\. Of those, 324 hold float accumulators")
        .contains("Nothing that was tried ends the spills");
    var allowed =
        Pattern.compile("those 324 would have to be (\\d+) or fewer")
            .matcher(message)
            .results()
            .findFirst()
            .orElseThrow();
    int tile = (int) Math.sqrt(Integer.parseInt(allowed.group(1)));
    var source =
        Run.read(Run.RESOURCES.resolve("workloads/gemm.cl"))
            .replace("gemm_fits, 4", "gemm_fits, " + tile)
            .replace("gemm_spills, 18", "gemm_spills, " + (tile + 1));
    var shrunk = folder.resolve("shrunk.ll");
    Run.of(
            "clang-22",
            "-cl-std=CL2.0",
            "-cl-no-stdinc",
            "-nogpulib",
            "-target",
            "amdgcn-amd-amdhsa",
            "-mcpu=gfx1100",
            "-O2",
            "-S",
            "-emit-llvm",
            Run.write(folder.resolve("shrunk.cl"), source),
            "-o",
            shrunk)
        .ok();
    assertThat(
            PlainTools.figures(
                PlainTools.compile(shrunk, "-mcpu=gfx1100", PlainTools.RESOURCE_REMARKS)))
        .contains("gemm_fits vgprSpills 0")
        .doesNotContain("gemm_spills vgprSpills 0");
  }

  @Test
  void eachLineOfAnUnsavedInternalFunctionHasItsCountInEachRun() {
    Needs.tool("llc-22");
    try (var editor = new Editor(Map.of("llvm", "22", "target", List.of("gfx90a", "gfx1100")))) {
      var buffer = editor.open(STAIRS).replace("define internal", "\ndefine internal");
      buffer.settled();
      for (var target : List.of("gfx90a", "gfx1100")) {
        var pressure = buffer.command("pressure", "function", "stairs", "target", target);
        assertThat(pressure.path("target").asText()).isEqualTo(target);
        assertThat(lines(pressure, "registers"))
            .containsExactly("3:16", "4:24", "5:28", "6:28", "7:12", "8:4", "9:0");

        assertThat(pressure.path("liveAtPeak").toString()).contains("%a", "%b", "%c");
      }
    }
  }

  @Test
  void agprsAreCountedApartWhereTheyAreAFileOfTheirOwn() {
    var text =
        STAIRS
            .replace(
                "<8 x i32> asm sideeffect \"\", \"=v\"", "<8 x i32> asm sideeffect \"\", \"=a\"")
            .replace("\"v\"(<8", "\"a\"(<8");
    var file = Run.write(folder.resolve("agprs.ll"), text);
    Map.of("gfx908", 20, "gfx90a", 28)
        .forEach(
            (cpu, peak) -> {
              var pressure =
                  pressure("--target", cpu, "--function", "stairs", file).at("/pressure/0");
              assertThat(pressure.path("peak").asInt()).as(cpu).isEqualTo(peak);
              assertThat(lines(pressure, "vgprs")).contains("5:20");
              assertThat(lines(pressure, "agprs")).contains("3:0", "5:8");
            });
  }

  @Test
  void theEstimateIsLabelledAndKeepsPhisLive() {
    var text =
        """
        define i32 @f(i32 %n) {
        entry:
          br label %loop
        loop:
          %a = phi i32 [ 0, %entry ], [ %b, %loop ]
          %b = phi i32 [ 1, %entry ], [ %c, %loop ]
          %c = phi i32 [ 2, %entry ], [ %sum, %loop ]
          %sum = add i32 %a, %n
          %more = icmp ne i32 %sum, 0
          br i1 %more, label %loop, label %end
        end:
          ret i32 %sum
        }
        """;
    var pressure =
        pressure("--target", "x86-64", Run.write(folder.resolve("phis.ll"), text))
            .at("/pressure/0");
    assertThat(pressure.path("estimated").asBoolean()).isTrue();
    assertThat(pressure.path("note").asText()).contains("estimate");
    assertThat(lines(pressure, "registers")).contains("5:4", "6:4", "7:4");
    try (var editor = new Editor(Map.of("target", "x86-64"))) {
      assertThat(editor.open(text).hover("@f(")).contains("estimated from SSA liveness", "`%sum`");
    }
  }

  @Test
  void theTerminalShowsThePeakTheLimitAndTheVariable() {
    var file = Workloads.get("limits-amdgcn.ll");
    assertThat(Run.irlens("pressure", "--llvm", "22", "--function", "fir", file).ok().out())
        .contains(
            "The peak is " + plainPeaks(file, "gfx90a").get("fir") + " VGPRs",
            "limits it to 128",
            "4 up to 128")
        .containsPattern("160 +probably `coef`");
  }

  @Test
  void theLineOfThePeakFollowsAnEditAboveIt() {
    try (var editor = new Editor(Map.of())) {
      var buffer = editor.open(Run.example("spill.ll"));
      var line = Pattern.compile("peaks at \\d+ VGPRs on line (\\d+)");
      int before =
          Integer.parseInt(
              line.matcher(buffer.settled().toString())
                  .results()
                  .findFirst()
                  .orElseThrow()
                  .group(1));
      assertThat(buffer.edit(0, 0, "\n\n").settled().toString())
          .contains("VGPRs on line " + (before + 2));
    }
  }
}
