package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.irlens.codegen.nvptx.Multiprocessor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Occupancy, pressure, SASS and remedies on NVIDIA, against the CUDA toolkit. */
class NvidiaTest {
  private static final String BY_VALUE =
      """
      target triple = "nvptx64-nvidia-cuda"
      define internal float @tap(ptr %filter, i32 %i) noinline {
        %at = getelementptr float, ptr %filter, i32 %i
        %v = load volatile float, ptr %at
        ret float %v
      }
      define ptx_kernel void @blur(ptr byval([128 x float]) align 4 %filter, ptr addrspace(1) %out, i32 %i) #0 {
        %v = call float @tap(ptr %filter, i32 %i)
        store float %v, ptr addrspace(1) %out
        ret void
      }
      attributes #0 = { "target-cpu"="sm_80" "target-features"="+ptx80" }
      """;

  @TempDir Path folder;

  private record Launch(int sm, long registers, long shared, long threads) {
    Launch with(JsonNode amounts) {
      return new Launch(
          sm,
          amounts.path("registers").asLong(registers),
          amounts.path("shared-memory").asLong(shared),
          amounts.path("work-group-size").asLong(threads));
    }
  }

  /** For each launch the warps, and then the names of what limits them. */
  private List<List<String>> calculator(List<Launch> launches) {
    var headers =
        Objects.requireNonNullElse(System.getenv("IRLENS_CUDA_INCLUDE"), "/usr/local/cuda/include");
    Needs.file(headers + "/cuda_occupancy.h");
    var program = folder.resolve("occupancy");
    Run.of(
            Needs.tool("clang++-22"),
            "-I",
            headers,
            Run.RESOURCES.resolve("oracles/occupancy.cpp"),
            "-o",
            program)
        .ok();
    var input =
        launches.stream()
            .map(
                each ->
                    each.sm + " " + each.registers + " " + each.shared + " " + each.threads + "\n")
            .collect(joining());
    return Run.of(new ProcessBuilder(program.toString()), input)
        .ok()
        .out()
        .lines()
        .map(line -> List.of(line.split(" ")))
        .toList();
  }

  /** Holds so many floats at once, and has so many bytes of shared memory. */
  private static String kernel(String name, int floats, int shared, String attributes) {
    return """
        @%1$s.tile = internal addrspace(3) global [%2$d x i8] undef, align 4
        define ptx_kernel void @%1$s(ptr addrspace(1) %%p) %3$s {
          store volatile i8 0, ptr addrspace(3) @%1$s.tile
        %4$s%5$s  ret void
        }
        """
        .formatted(
            name,
            shared,
            attributes,
            IntStream.range(0, floats)
                .mapToObj(i -> "  %v" + i + " = load volatile float, ptr addrspace(1) %p\n")
                .collect(joining()),
            IntStream.range(0, floats)
                .mapToObj(i -> "  store volatile float %v" + i + ", ptr addrspace(1) %p\n")
                .collect(joining()));
  }

  private Path module(String text) {
    return Run.write(folder.resolve("k.ll"), "target triple = \"nvptx64-nvidia-cuda\"\n" + text);
  }

  /** The log of plain {@code ptxas}, which leaves {@code k.cubin}. */
  private String assemble(Path file, String cpu, String... llcFlags) {
    var ptx =
        Run.write(
            folder.resolve("k.ptx"), PlainTools.compile(file, "-mcpu=" + cpu, llcFlags).out());
    return Run.of(Needs.tool("ptxas"), "-v", "-arch=" + cpu, ptx, "-o", folder.resolve("k.cubin"))
        .ok()
        .err();
  }

  private String disassemble(String... flags) {
    return Run.of(Needs.tool("nvdisasm"), flags, "-c", folder.resolve("k.cubin")).ok().out();
  }

  private static long number(String text, String pattern) {
    var found = Pattern.compile(pattern).matcher(text);
    assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
    return Long.parseLong(found.group(1));
  }

  @Test
  void occupancyIsTheToolkitsOverAGrid() {
    var grid = new ArrayList<Launch>();
    for (int sm : List.of(75, 80, 86, 87, 89, 90)) {
      for (int registers = 1;
          registers <= 255;
          registers += registers % 8 == 0 ? 1 : registers == 249 ? 6 : 7) {
        for (int shared :
            List.of(
                0, 1, 128, 129, 1024, 3000, 4096, 4097, 7168, 7169, 10_000, 16_384, 19_968, 24_576,
                24_577, 32_768, 32_769, 40_960, 40_961, 48_000, 49_152, 49_153)) {
          for (int threads :
              List.of(1, 32, 33, 64, 96, 128, 160, 192, 256, 288, 384, 512, 640, 768, 1000, 1024)) {
            grid.add(new Launch(sm, registers, shared, threads));
          }
        }
      }
    }
    var expected = calculator(grid);
    assertThat(expected).hasSameSizeAs(grid);
    for (int i = 0; i < grid.size(); i++) {
      var each = grid.get(i);
      assertThat(
              Multiprocessor.of("sm_" + each.sm)
                  .orElseThrow()
                  .warps(each.registers, each.shared, each.threads))
          .as("%s", each)
          .isEqualTo(Long.parseLong(expected.get(i).get(0)));
    }
    System.out.printf("NVIDIA occupancy: %d launches%n", grid.size());
  }

  @Test
  void eachKernelsCauseAndNextStepAreTheToolkits() {
    var file =
        module(
            kernel("full", 2, 4, "")
                + kernel("wide", 100, 4, "")
                + kernel("tiled", 2, 40_000, "\"nvvm.maxntid\"=\"16,8\"")
                + kernel("narrow", 2, 4, "\"nvvm.reqntid\"=\"32\""));
    var sizes = Map.of("full", 256, "wide", 256, "tiled", 128, "narrow", 32);
    for (int sm : List.of(75, 86, 90)) {
      var log = assemble(file, "sm_" + sm);
      var rows = Run.check("--llvm", "22", "--target", "sm_" + sm, file).path("resources");
      assertThat(rows.findValuesAsText("limitedBy"))
          .containsExactly("nothing", "registers", "shared-memory", "work-group-size");
      var launches = new ArrayList<Launch>();
      for (var row : rows) {
        var name = row.path("function").asText();
        var own = log.substring(log.indexOf("properties for " + name));
        var now =
            new Launch(
                sm,
                number(own, "Used (\\d+) reg"),
                number(own, "(\\d+) bytes smem"),
                sizes.get(name));
        assertThat(row.path("sharedBytes").asLong()).isEqualTo(now.shared);
        assertThat(row.path("occupancyText").asText()).contains(now.threads + " threads");
        var step = now.with(row.at("/nextStep/with"));
        launches.addAll(
            List.of(now, step, new Launch(sm, step.registers + 1, step.shared + 1, now.threads)));
      }
      var answers = calculator(launches).iterator();
      for (var row : rows) {
        var now = row.path("occupancy").asText();
        assertThat(answers.next())
            .as("%s", row)
            .startsWith(now)
            .contains(row.path("limitedBy").asText());
        assertThat(row.has("nextStep")).isEqualTo(!row.path("function").asText().equals("full"));
        assertThat(answers.next())
            .as("the step of %s", row)
            .startsWith(row.at("/nextStep/occupancy").asText(now));
        assertThat(answers.next()).as("just short of the step of %s", row).startsWith(now);
      }
    }
  }

  @Test
  void pressureIsNvdisasmsAndRisesAlongTheLoads() {
    var file = module(kernel("wide", 60, 4, ""));
    assemble(file, "sm_80");
    long peak =
        Pattern.compile("// \\| *(\\d+)")
            .matcher(disassemble("-plr", "-lrm", "count"))
            .results()
            .mapToLong(count -> Long.parseLong(count.group(1)))
            .max()
            .orElseThrow();
    var pressure =
        Run.report("pressure", "--llvm", "22", "--target", "sm_80", file).get(0).at("/pressure/0");
    assertThat(pressure.path("peak").asLong()).isEqualTo(peak).isGreaterThan(60);
    // The last load is on line 64.
    assertThat(pressure.path("peakLine").asInt()).isEqualTo(64);
    assertThat(Run.with(pressure, "lines", "line", "34").get(0).path("registers").asLong())
        .isEqualTo(peak - 30);
    assertThat(pressure.at("/liveAtPeak/0/description").asText()).isEqualTo("loaded values");
    assertThat(pressure.at("/liveAtPeak/0/registers").asInt()).isEqualTo(60);
  }

  @Test
  void sassIsThatOfThePlainToolsAndLinkedToUnsavedText() {
    var file = module(kernel("k", 2, 4, ""));
    assemble(file, "sm_80");
    assertThat(
            Run.irlens("compile", "--llvm", "22", "--emit", "sass", "--target", "sm_80", file)
                .ok()
                .out())
        .isEqualTo(disassemble());
    var refused = Run.irlens("compile", "--emit", "sass", Run.example("spill.ll"));
    assertThat(refused.status()).isNotZero();
    assertThat(refused.err()).contains("NVIDIA", "gfx908");
    try (var editor = new Editor(Map.of("llvm", "22", "target", "sm_80"))) {
      var buffer = editor.open(file).replace("define", "\n\ndefine");
      var listing = buffer.command("compile", "emit", "sass");
      assertThat(listing.path("language").asText()).isEqualTo("sass");
      assertThat(Run.of("sh", "-c", listing.path("command").asText()).ok().out())
          .isEqualTo(listing.path("text").asText());
      var lines = listing.path("text").asText().lines().toList();
      assertThat(
              IntStream.range(0, lines.size())
                  .filter(i -> lines.get(i).matches(".* (STS|LDG|STG)\\b.*"))
                  .map(i -> listing.path("sourceLines").path(i).asInt()))
          .containsExactly(6, 7, 8, 9, 10);
    }
  }

  @Test
  void theQuickFixEndsTheSpillsOfABoundedKernel() {
    for (var bound :
        List.of(
            "\"nvvm.maxnreg\"=\"32\"",
            "\"nvvm.maxntid\"=\"1024\"",
            "\"nvvm.maxntid\"=\"256\" \"nvvm.minctasm\"=\"6\"")) {
      var file = module(kernel("k", 90, 4, bound));
      assertThat(number(assemble(file, "sm_80"), "(\\d+) bytes spill stores")).isPositive();
      try (var editor = new Editor(Map.of("llvm", "22", "target", "sm_80"))) {
        var buffer = editor.open(file);
        assertThat(buffer.settledCodes()).contains("spill");
        var spilled = buffer.command("resources").at("/resources/0");
        var trials = buffer.command("whatIf", "function", "k").path("trials");
        for (var trial : trials) {
          var log =
              assemble(
                  Run.write(
                      folder.resolve("tried.ll"),
                      PlainTools.edited(buffer.text(), trial.path("edits"))),
                  "sm_80");
          assertThat(trial.at("/resources/registers").asLong())
              .isEqualTo(number(log, "Used (\\d+) reg"))
              .isGreaterThan(spilled.path("registers").asLong());
          assertThat(trial.at("/resources/spillStoreBytes").asLong())
              .isEqualTo(number(log, "(\\d+) bytes spill stores"));
        }
        var fixed = Run.write(folder.resolve("tried.ll"), buffer.fixed("@k(", "Set "));
        assertThat(number(assemble(fixed, "sm_80"), "(\\d+) bytes spill stores")).isZero();
      }
    }
  }

  @Test
  void aKernelCountsTheSpillsOfItsCalleeWhichHaveValues() {
    var file = Workloads.get("gemm-nvptx.ll");
    var log = assemble(file, "sm_80");
    long bytes =
        number(log, "imp_gemm_spills\\s+\\d+ bytes stack frame, (\\d+) bytes spill stores");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(file);
      buffer.settled();
      assertThat(buffer.hover("@gemm_spills(")).contains(bytes + " B spill stores in callees");
      assertThat(buffer.hover("@gemm_fits(")).doesNotContain("in callees");
    }
  }

  @Test
  void spillsAreBlamedOnTheValuesThatWait() {
    var file = module(kernel("k", 50, 4, "\"nvvm.maxnreg\"=\"32\""));
    long bytes = number(assemble(file, "sm_80"), "(\\d+) bytes spill stores");
    var slots = Run.check("--llvm", "22", "--target", "sm_80", file).path("spillSlots");
    assertThat(slots.size() * 4L).isEqualTo(bytes);
    // ptxas moves some values on to a second slot, and stores those loaded last from registers.
    var values = slots.valueStream().map(slot -> slot.at("/values/0").asText()).toList();
    assertThat(values).allMatch(value -> value.matches("%v\\d+")).doesNotContain("%v49");
    assertThat(Set.copyOf(values)).hasSizeBetween(50 - 32, 32);
  }

  @Test
  void aCopiedParameterGetsTheCureThatFitsIt() {
    var written =
        BY_VALUE.replace("  ret float", "  store volatile float 0.0, ptr %at\n  ret float");
    var cures =
        Map.of(
            BY_VALUE,
            "Set \"nvvm.grid_constant\" on %filter",
            BY_VALUE.replace("+ptx80", "+ptx70"),
            "Inline @tap");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      cures.forEach(
          (text, title) -> {
            var version = "-mattr=+ptx" + number(text, "\\+ptx(\\d+)");
            assertThat(
                    PlainTools.compile(
                            Run.write(folder.resolve("p.ll"), text), "-mcpu=sm_80", version)
                        .out())
                .contains("__local_depot");
            var buffer = editor.open(text);
            assertThat(buffer.settledCodes()).contains("stack-memory");
            var fixed = Run.write(folder.resolve("p.ll"), buffer.fixed("align 4 ‸%filter", title));
            assertThat(PlainTools.compile(fixed, "-mcpu=sm_80", version).out())
                .doesNotContain("__local_depot");
          });
      assertThat(editor.open(written).settled().toString())
          .contains("No safe change ends the copy")
          .doesNotContain("grid_constant");
    }
  }

  @Test
  void aParameterThatMayBeWrittenIsNeverCalledConstant() {
    var variable = "%home = alloca ptr\n store ptr %at, ptr %home\n %again = load ptr, ptr %home\n";
    var safe =
        Map.of(
            variable + "load volatile float, ptr %again",
            true,
            variable + "store volatile float 0.0, ptr %again",
            false,
            "store ptr %at, ptr @kept",
            false,
            "call void @unknown(ptr %at)",
            false);
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      safe.forEach(
          (code, isSafe) -> {
            var text =
                BY_VALUE.replace("  ret float", code + "\n  ret float")
                    + "@kept = global ptr null\ndeclare void @unknown(ptr)\n";
            var findings = editor.open(text).settled().toString();
            assertThat(findings).contains("passed by value");
            assertThat(findings.contains("grid_constant")).as(code).isEqualTo(isSafe);
          });
    }
  }

  @Test
  void boundsInAnnotationsAreSaidToStay() {
    var file =
        module(
            kernel("k", 90, 4, "")
                + "!nvvm.annotations = !{!0}\n!0 = !{ptr @k, !\"maxntidx\", i32 1024}\n");
    assertThat(Run.coded(Run.check("--llvm", "22", "--target", "sm_80", file), "spill"))
        .singleElement()
        .asString()
        .contains("!nvvm.annotations, which irlens does not rewrite");
  }
}
