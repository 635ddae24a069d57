package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** irlens against the plain tools, on real compiler output. */
class WorkloadTest {
  @Test
  void amdgpuFiguresAreThoseOfLlcAndMostSlotsAreTraced() {
    var file = Workloads.get("gemm-amdgcn.ll");
    var expected =
        PlainTools.figures(PlainTools.compile(file, "-mcpu=gfx1100", PlainTools.RESOURCE_REMARKS));
    var report = Run.check("--llvm", "22", file);
    assertThat(expected).anyMatch(figure -> figure.matches("gemm_spills vgprSpills [1-9]\\d*"));
    assertThat(PlainTools.figures(report)).containsAll(expected);
    assertThat(Run.coded(report, "spill"))
        .extracting(each -> each.path("function").asText())
        .containsExactly("gemm_spills", "__clang_ocl_kern_imp_gemm_spills");

    var mir = PlainTools.compile(file, "-stop-before=prologepilog").out();
    long slots =
        Pattern.compile("type: spill-slot[^}]*stack-id: default").matcher(mir).results().count();
    long traced =
        report
            .path("spillSlots")
            .valueStream()
            .filter(slot -> !slot.path("values").isEmpty())
            .count();
    System.out.println(
        "Spill slots of gemm-amdgcn.ll traced to a value: "
            + traced
            + " of "
            + slots
            + ", "
            + Run.coded(report, "spilled-value").stream()
                .filter(each -> each.path("message").asText().startsWith("A value made"))
                .count()
            + " values only as sources");
    assertThat(traced).isBetween((slots * 85 + 99) / 100, slots);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tasks.ll", "tasks-numbered-debug.ll"})
  void framesAreThoseOfCoroSplit(String name) {
    var file = Workloads.get(name);
    var report = Run.report("frames", "--llvm", "22", file).get(0);
    assertThat(PlainTools.frames(report))
        .hasSize(3)
        .containsExactlyInAnyOrderElementsOf(
            PlainTools.frames(
                Run.of("opt-22", "-O2", "-pass-remarks=coro-split", "-disable-output", file)));
    var oracle = new FrameOracle(Needs.tool("opt-22"), "default<O2>", file);
    for (var frame : report.path("frames")) {
      PlainTools.assertCovered(frame);
      assertThat(oracle.faults(frame)).isEmpty();
    }
    System.out.printf(
        "Frames of %s, as in plain opt: %d fields and %d values; %d values not compared%n",
        name, oracle.fields, oracle.values, oracle.uncompared);
    assertThat(oracle.values).isPositive();
    assertThat(
            report.findValues("fields").stream()
                .flatMap(JsonNode::valueStream)
                .filter(field -> field.path("kind").asText().matches("alloca|spill|promise")))
        .allMatch(field -> !field.path("values").isEmpty());
  }

  @Test
  void theGcnIsThatOfLlcAndAssembles() {
    var file = Workloads.get("gemm-amdgcn.ll");
    var gcn = Run.irlens("compile", "--llvm", "22", file).ok().out();
    assertThat(gcn).isEqualTo(PlainTools.compile(file, "-mcpu=gfx1100").out());
    Run.of(
            new ProcessBuilder(
                Run.words(
                    Needs.tool("llvm-mc-22"),
                    "-triple=amdgcn-amd-amdhsa",
                    "-mcpu=gfx1100",
                    "-filetype=null")),
            gcn)
        .ok();
  }

  @Test
  void thePtxIsThatOfLlcAndItsFiguresThoseOfPtxas(@TempDir Path folder) {
    var file = Workloads.get("gemm-nvptx.ll");
    var ptx = folder.resolve("gemm.ptx");
    var version = Run.read(file).replaceFirst("(?s).*?\\+(ptx\\d+).*", "$1");
    Run.irlens("compile", "--llvm", "22", "-o", ptx, file).ok();
    assertThat(Run.read(ptx))
        .isEqualTo(PlainTools.compile(file, "-mcpu=sm_80", "-mattr=+" + version).out());
    var ptxas =
        Run.of(Needs.tool("ptxas"), "-v", "-arch=sm_80", ptx, "-o", folder.resolve("gemm.cubin"))
            .ok();

    var rows = Run.check("--llvm", "22", file).path("resources");
    assertThat(rows)
        .hasSize(4)
        .anyMatch(row -> row.path("spillStoreBytes").asInt() > 0)
        .anyMatch(row -> row.has("registers"))
        .allSatisfy(
            row ->
                assertThat(ptxas.err() + ptxas.out())
                    .containsPattern(
                        "for %s\\s+%s bytes stack frame, %s bytes spill stores, %s bytes spill loads%s"
                            .formatted(
                                row.path("function").asText(),
                                row.path("stackBytes"),
                                row.path("spillStoreBytes"),
                                row.path("spillLoadBytes"),
                                row.has("registers") ? "\\s.*Used " + row.path("registers") : "")));
  }

  @Test
  void withoutPtxasNoRegistersAreClaimed(@TempDir Path empty) {
    var report = Run.check("--cuda", empty, Run.example("local-memory.ll"));
    assertThat(report.at("/resources/0").fieldNames())
        .toIterable()
        .containsExactly("function", "target", "run", "localBytes");
    assertThat(Run.coded(report, "toolchain"))
        .singleElement()
        .asString()
        .contains("ptxas was not found");
  }

  @Test
  void nvdisasmGivesTheLinesOfSpills() {
    Needs.tool("ptxas");
    Needs.tool("nvdisasm");
    try (var editor = new Editor(Map.of())) {
      var buffer = editor.open(Workloads.get("gemm-nvptx.ll"));
      assertThat(buffer.settled())
          .anyMatch(
              each -> each.path("code").asText().equals("spill") && each.has("relatedInformation"));
      var hints =
          buffer.request(
              "inlayHint",
              "range",
              Map.of("start", buffer.position(0), "end", buffer.position(buffer.text().length())));
      assertThat(hints.findValuesAsText("label")).contains("spill sm_80", "reload sm_80");
    }
  }
}
