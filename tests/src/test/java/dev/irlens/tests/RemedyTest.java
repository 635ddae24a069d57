package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Occupancy and remedies on AMDGPU, for kernels whose needs are known by construction. */
class RemedyTest {
  @TempDir Path folder;

  /** Holds so many vectors of 16 registers at once. */
  static String holding(int vectors, String attributes) {
    return """
        target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k() %s {
        %s%s  ret void
        }
        """
        .formatted(
            attributes,
            IntStream.range(0, vectors)
                .mapToObj(i -> "  %v" + i + " = call <16 x i32> asm sideeffect \"\", \"=v\"()\n")
                .collect(joining()),
            IntStream.range(0, vectors)
                .mapToObj(i -> "  call void asm sideeffect \"\", \"v\"(<16 x i32> %v" + i + ")\n")
                .collect(joining()));
  }

  private List<String> plain(String text, String cpu) {
    var file = Run.write(folder.resolve("plain.ll"), text);
    return PlainTools.figures(
        PlainTools.compile(file, "-mcpu=" + cpu, PlainTools.RESOURCE_REMARKS));
  }

  private static String spillMessage(Buffer buffer) {
    return buffer.settled().stream()
        .filter(each -> each.path("code").asText().equals("spill"))
        .findFirst()
        .orElseThrow()
        .path("message")
        .asText();
  }

  private record Hole(String cpu, int vectors, String attributes, int limit, String cure) {}

  @Test
  void theLeastRestrictiveCureIsTheQuickFix() {
    Needs.tool("llc-22");
    var size = "\"amdgpu-flat-work-group-size\"=";
    var waves = "\"amdgpu-waves-per-eu\"=";
    var holes =
        List.of(
            new Hole("gfx90a", 18, size + "\"1,512\"", 256, size + "\"1,256\""),
            new Hole("gfx942", 18, size + "\"1,512\"", 256, size + "\"1,256\""),
            new Hole("gfx1030", 9, "", 128, size + "\"1,768\""),
            new Hole("gfx1030", 12, "", 128, size + "\"1,512\""),
            new Hole("gfx1100", 13, "", 192, size + "\"1,768\""),
            new Hole("gfx1100", 9, size + "\"1,64\" " + waves + "\"16\"", 96, waves + "\"10\""),
            new Hole("gfx1100", 4, "\"amdgpu-num-vgpr\"=\"48\"", 48, "Remove \"amdgpu-num-vgpr\""));
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      for (var hole : holes) {
        var buffer =
            editor.open(
                holding(hole.vectors, hole.attributes + " \"target-cpu\"=\"" + hole.cpu + "\""));
        assertThat(spillMessage(buffer))
            .as("%s", hole)
            .contains("limits it to " + hole.limit + " VGPRs", "does not spill");
        assertThat(plain(buffer.text(), hole.cpu)).contains("k vgprs " + hole.limit);
        var fixed =
            buffer.fixed("@k(", hole.cure.startsWith("Remove") ? hole.cure : "Set " + hole.cure);
        assertThat(plain(fixed, hole.cpu)).as("%s", hole).contains("k vgprSpills 0");
      }
    }
  }

  @Test
  void aCalleeThatHasTheKernelsBoundsIsChangedWithIt() {
    Needs.tool("llc-22");
    var size = "\"amdgpu-flat-work-group-size\"=\"1,1024\"";
    var callee =
        holding(13, "noinline " + size).replace("amdgpu_kernel void @k", "internal void @work");
    var kernel =
        "define amdgpu_kernel void @k() " + size + " {\n  call void @work()\n  ret void\n}\n";
    try (var editor = new Editor(Map.of("llvm", "22", "target", "gfx1030", "passes", "none"))) {
      var buffer = editor.open(callee + kernel);
      var trials =
          Run.with(buffer.command("whatIf", "function", "k"), "trials", "kind", "group-size");
      var changed = PlainTools.edited(buffer.text(), trials.get(trials.size() - 1).path("edits"));
      assertThat(changed).doesNotContain("1,1024");
      assertThat(trials.get(trials.size() - 1).at("/resources/vgprs").asInt())
          .isGreaterThanOrEqualTo(13 * 16);

      var shared = editor.open(callee + kernel + kernel.replace("@k(", "@other("));
      assertThat(
              shared.command("whatIf", "function", "k").path("trials").findValuesAsText("change"))
          .isNotEmpty()
          .noneMatch(change -> change.contains("and on"));
    }
  }

  @Test
  void aStepNamesBothFilesOfRegistersAndLargerGroupsAreTriedForLds() {
    var text =
        """
        target triple = "amdgcn-amd-amdhsa"
        @tile = internal addrspace(3) global [16384 x i8] undef
        define amdgpu_kernel void @both() "amdgpu-flat-work-group-size"="1,64" {
          call void asm sideeffect "", "~{v125},~{a127}"()
          ret void
        }
        define amdgpu_kernel void @small() "amdgpu-flat-work-group-size"="64,64" {
          store volatile i8 0, ptr addrspace(3) @tile
          ret void
        }
        """;
    Needs.tool("llc-22");
    try (var editor = new Editor(Map.of("llvm", "22", "target", "gfx908"))) {
      var buffer = editor.open(text);
      assertThat(buffer.settled().toString())
          .contains("126 VGPRs and 128 AGPRs; 84 or less of each gives 3");
      assertThat(plain(text.replace("v125", "v83").replace("a127", "a83"), "gfx908"))
          .contains("both occupancy 3");
      var larger =
          Run.with(buffer.command("whatIf", "function", "small"), "trials", "kind", "group-size")
              .get(0);
      assertThat(plain(PlainTools.edited(text, larger.path("edits")), "gfx908"))
          .contains("small occupancy 2");
    }
  }

  @Test
  void dynamicVgprsHaveALimitOfTheirOwn() {
    Needs.tool("llc-22");
    var text =
        holding(
            10,
            "\"amdgpu-dynamic-vgpr-block-size\"=\"16\" \"amdgpu-flat-work-group-size\"=\"1,32\"");
    var pressure =
        Run.report(
                "pressure",
                "--llvm",
                "22",
                "--target",
                "gfx1200",
                Run.write(folder.resolve("k.ll"), text))
            .get(0)
            .at("/pressure/0");
    assertThat(plain(text, "gfx1200")).contains("k vgprs " + pressure.path("limit"));
    assertThat(pressure.path("limitText").asText()).contains("dynamic");
  }

  @Test
  void firIsCuredThroughItsRequiredSizeAndShuffleIsToldItsStep() {
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(Workloads.get("limits-amdgcn.ll"));
      assertThat(buffer.settled().toString())
          .contains(
              "limited by 48,000 bytes of LDS; 13,104 or less gives 2",
              "@shuffle.tile takes 48,000 bytes");
      var fixed = buffer.fixed("@fir(", "Set ");
      assertThat(fixed).contains("!reqd_work_group_size !{i32 768, i32 1, i32 1}");
      assertThat(plain(fixed, "gfx90a")).contains("fir vgprSpills 0", "fir occupancy 3");

      var table = buffer.command("whatIf", "function", "fir");
      assertThat(table.path("trials").findValuesAsText("change"))
          .anyMatch(change -> change.contains("\"512,512\""));

      Map.of(6000, 1, 3277, 1, 3276, 2)
          .forEach(
              (floats, waves) ->
                  assertThat(
                          plain(
                              buffer.text().replace("[12000 x float]", "[" + floats + " x float]"),
                              "gfx90a"))
                      .contains("shuffle occupancy " + waves));
    }
  }

  @Test
  void sharedMemoryIsBrokenDownThroughCalleesWithItsPadding() {
    var text =
        """
        target triple = "amdgcn-amd-amdhsa"
        @tile = internal addrspace(3) global [1001 x i8] undef, align 16
        @flags = internal addrspace(3) global [4 x i32] undef, align 16
        @other = internal addrspace(3) global [64 x i8] undef
        define internal void @mark() noinline {
          store volatile i8 1, ptr addrspace(3) @tile
          ret void
        }
        define amdgpu_kernel void @k() {
          store volatile i32 1, ptr addrspace(3) @flags
          call void @mark()
          ret void
        }
        define amdgpu_kernel void @neighbour() {
          store volatile i8 1, ptr addrspace(3) @other
          ret void
        }
        """;
    var row =
        Run.with(
                Run.check(
                    "--llvm", "22", "--target", "gfx90a", Run.write(folder.resolve("k.ll"), text)),
                "resources",
                "function",
                "k")
            .get(0);
    assertThat(
            row.at("/sharedMemory/globals")
                .valueStream()
                .map(
                    each ->
                        each.path("name").asText()
                            + " "
                            + each.path("size")
                            + " "
                            + each.path("usedBy").asText()))
        .containsExactly("tile 1001 mark", "flags 16 k");
    assertThat(row.at("/sharedMemory/padding").asInt()).isPositive();
    assertThat(plain(text, "gfx90a"))
        .contains("k ldsBytes " + (1017 + row.at("/sharedMemory/padding").asInt()));
  }

  @Test
  void lessUnrollingAndInliningAreTriedAndGiveTheirFigures() {
    var text =
        """
        target triple = "amdgcn-amd-amdhsa"
        declare i32 @llvm.amdgcn.workitem.id.x()
        define internal void @finish(ptr addrspace(1) %to, <16 x float> %sum) noinline {
          store <16 x float> %sum, ptr addrspace(1) %to
          ret void
        }
        define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
        entry:
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %sum = phi <16 x float> [ zeroinitializer, %entry ], [ %more, %loop ]
          %index = add i32 %i, %lane
          %at = getelementptr <16 x float>, ptr addrspace(1) %in, i32 %index
          %row = load <16 x float>, ptr addrspace(1) %at
          %more = fadd <16 x float> %sum, %row
          %next = add i32 %i, 1
          %again = icmp ult i32 %next, 16
          br i1 %again, label %loop, label %end, !llvm.loop !0
        end:
          call void @finish(ptr addrspace(1) %out, <16 x float> %more)
          ret void
        }
        !0 = distinct !{!0, !1, !2}
        !1 = !{!"llvm.loop.unroll.full"}
        !2 = !{!"llvm.loop.mustprogress"}
        """;
    Needs.tool("llc-22");
    try (var editor = new Editor(Map.of("llvm", "22", "target", "gfx1100"))) {
      var buffer = editor.open(text);
      var table = buffer.command("whatIf", "function", "k");
      assertThat(table.path("trials").findValuesAsText("kind"))
          .contains("scheduling", "unrolling", "inlining");
      for (var trial : table.path("trials")) {
        var changed = PlainTools.edited(text, trial.path("edits"));
        assertThat(promised(trial.path("resources")))
            .as("%s", trial)
            .containsAll(compiledFor(changed, "gfx1100"));
        if (trial.path("change").asText().startsWith("Do not unroll")) {
          assertThat(changed).contains("!3 = distinct !{!3, !2, ");
          assertThat(trial.at("/resources/vgprs").asInt())
              .isLessThan(table.at("/now/vgprs").asInt());
        }
      }
    }
  }

  @Test
  void acrossTargetsEachRowIsThatOfLlcAndAFailureStaysInItsRow() {
    Needs.tool("llc-22");
    var text = holding(9, "");
    try (var editor = new Editor(Map.of("llvm", "22", "target", "gfx900"))) {
      var rows =
          editor
              .open(text)
              .command(
                  "acrossTargets",
                  "function",
                  "k",
                  "targets",
                  List.of("gfx90a", "sm_80", "gfx1100", "gfx77"))
              .path("targets");
      for (var row : List.of(rows.path(0), rows.path(2))) {
        assertThat(promised(row.path("resources")))
            .containsAll(compiledFor(text, row.path("target").asText()));
      }
      assertThat(rows.at("/1/failure").asText()).contains("amdgpu_kernel");
      assertThat(rows.at("/3/failure").asText()).contains("gfx77");
    }
  }

  /** Passes have to know the GPU too. */
  private List<String> compiledFor(String text, String cpu) {
    var optimised =
        Run.of(new ProcessBuilder("opt-22", "-O2", "-S", "-mcpu=" + cpu), text).ok().out();
    var llc =
        Run.of(new ProcessBuilder("llc-22", "-mcpu=" + cpu, PlainTools.RESOURCE_REMARKS), optimised)
            .ok();
    var figures = PlainTools.figures(llc).stream().filter(each -> each.startsWith("k ")).toList();
    assertThat(figures).isNotEmpty();
    return figures;
  }

  private static List<String> promised(JsonNode row) {
    return PlainTools.figures(List.of(row));
  }
}
