package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole sessions with the server, as an editor has them. */
class SessionTest {
  @ParameterizedTest
  @ValueSource(strings = {"auto", "bundled"})
  void opensBreaksMendsHoversAndCompiles(String llvm) {
    try (var editor = new Editor(Map.of("llvm", llvm))) {
      var buffer = editor.open(Run.COROUTINE);
      assertThat(buffer.settled()).noneMatch(each -> each.path("severity").asInt() == 1);

      var typo =
          buffer
              .replace("add i64 %count", "add i64 %cuont")
              .next(any -> true)
              .diagnostics()
              .valueStream()
              .filter(each -> each.path("severity").asInt() == 1)
              .toList();
      assertThat(typo)
          .singleElement()
          .satisfies(
              error -> {
                assertThat(error.path("message").asText())
                    .isEqualTo("%cuont is not defined. Did you mean %count?");
                assertThat(error.at("/range/start"))
                    .isEqualTo(Run.JSON.valueToTree(buffer.position(buffer.offset("%cuont"))));
              });
      assertThat(
              buffer
                  .replace("%cuont, 1", "%count, 1\n  %l = load i32, ptr %buffer, !nonnull !{}")
                  .settledCodes())
          .contains("verifier");
      assertThat(buffer.replace("\n  %l = load i32, ptr %buffer, !nonnull !{}", "").settled())
          .noneMatch(each -> each.path("severity").asInt() == 1);

      for (var place :
          List.of("ptr ‸@lines(", "@llvm.coro.id", "%handle =", "@llvm.coro.suspend")) {
        assertThat(buffer.hover(place))
            .contains("Coroutine frame: 288 bytes", "| 16 | 256 | `[256 x i8]` | `%buffer` |");
      }
      assertThat(buffer.hover("@llvm.coro.suspend")).contains("`%file`, `%buffer`, `%count`");
      assertThat(buffer.hover("%count =")).contains("offset 272", "suspend on line 15");
      assertThat(buffer.hover("%memory =")).contains("stays out of the frame");
      assertThat(String.join(" | ", buffer.lenses()))
          .matches("Frame: 288 bytes \\| \\S+: \\d+ B stack \\| \\.resume: [^·]* · default<O2>")
          .hasSizeLessThan(100);
      assertThat(buffer.command("splitFunctions", "function", "lines").path("text").asText())
          .contains("@lines(", "@lines.resume(", "@lines.destroy(");
      assertThat(
              buffer
                  .command("graph", "function", "lines")
                  .path("nodes")
                  .valueStream()
                  .filter(node -> node.path("suspends").asBoolean()))
          .singleElement()
          .asString()
          .contains("loop");

      var portable = editor.open(Run.example("portable.ll"));
      for (var expected : Map.of("sm_80", "ptx fma", "gfx90a", "gcn v_fma").entrySet()) {
        var result = portable.command("compile", "target", expected.getKey());
        var lines = result.path("text").asText().lines().toList();
        assertThat(result.path("language").asText()).isEqualTo(expected.getValue().split(" ")[0]);
        assertThat(result.path("sourceLines")).hasSize(lines.size());
        assertThat(
                IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).startsWith("\t" + expected.getValue().split(" ")[1]))
                    .map(i -> result.path("sourceLines").path(i).asInt()))
            .containsOnly(15);
        assertThat(Run.of("sh", "-c", result.path("command").asText()).ok().out())
            .isEqualTo(result.path("text").asText());
      }
    }
  }

  @Test
  void afterAnyEditsTheSettledDiagnosticsAreThoseOfCheck(@TempDir Path folder) {
    var kernel =
        Run.read(Run.example("spill.ll"))
            .replace("%to) {", "%to) #0 {")
            .replace(
                "  store volatile", "  call void @callee(ptr addrspace(1) %to)\n  store volatile")
            .replace("target triple", "target datalayout = \"e-p5:32:32-A5\"\ntarget triple");
    var padding =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    kernel
                        .substring(kernel.indexOf("define"), kernel.indexOf("declare"))
                        .replace("copy_rows", "copy" + i)
                        .replace("192", "" + (100 + 20 * i)))
            .collect(joining());
    var text =
        kernel
            + padding
            + "define internal void @callee(ptr addrspace(1) %p) {\n  store volatile i8 1, ptr addrspace(1) %p\n  ret void\n}\nattributes #0 = { nounwind }\n";
    var toggles =
        List.of(
            List.of("{ nounwind }", "{ nounwind \"amdgpu-flat-work-group-size\"=\"1,512\" }"),
            List.of(
                "  store volatile i8 1,",
                "  %wide = load volatile <64 x float>, ptr addrspace(1) %p\n  store volatile <64 x float> %wide,"),
            List.of("@callee(ptr addrspace(1) %p) {", "@callee(ptr addrspace(1) %p) noinline {"),
            List.of("e-p5:32:32-A5", "e-p5:32:32-v1024:32-A5"),
            List.of("; Each lane", ";\n\n; Every lane"),
            List.of("  %lane = call", "  %idle = alloca i8, addrspace(5)\n\t%lane = call"),
            List.of("target=gfx908", "target=gfx1030,gfx908"));
    var random = new Random(7);
    var expected = new ArrayList<List<String>>();
    try (var editor = new Editor(Map.of())) {
      var buffer = editor.open(text);
      buffer.settled();
      for (int round = 0; round < 5; round++) {
        for (int step = 0; step < 4; step++) {
          var toggle = toggles.get(random.nextInt(toggles.size()));
          int from = buffer.text().contains(toggle.get(1)) ? 1 : 0;
          buffer
              .replace("ret void", "ret voi")
              .replace("ret voi\n", "ret void\n")
              .replace(toggle.get(from), toggle.get(1 - from));
          if (step < 3 && random.nextBoolean()) {
            buffer.next(any -> true);
          }
        }
        expected.add(
            buffer.settled().stream()
                .map(
                    each ->
                        each.at("/range/start/line").asInt()
                            + 1
                            + ":"
                            + (each.at("/range/start/character").asInt() + 1)
                            + each.path("message"))
                .toList());
        Run.write(folder.resolve(round + ".ll"), buffer.text());
      }
    }
    assertThat(new HashSet<>(expected)).hasSizeGreaterThan(2);
    assertThat(
            Run.report("check", folder).stream()
                .map(
                    file ->
                        file.path("diagnostics")
                            .valueStream()
                            .map(
                                each ->
                                    each.path("line")
                                        + ":"
                                        + each.path("column")
                                        + each.path("message"))
                            .toList()))
        .isEqualTo(expected);
  }

  @Test
  void findingsInOtherFunctionsStayPutWhileOneIsBroken() {
    try (var editor = new Editor(Map.of())) {
      var buffer =
          editor.open(
              "define void @first() {\n  ret void\n}\n"
                  + Run.read(Run.example("spill.ll"))
                      .replace("target triple = \"amdgcn-amd-amdhsa\"", ""));
      ToIntFunction<JsonNode> spillLine =
          all ->
              all.valueStream()
                  .filter(each -> each.path("code").asText().equals("spill"))
                  .findFirst()
                  .orElseThrow()
                  .at("/range/start/line")
                  .asInt();
      int before = spillLine.applyAsInt(buffer.next(Buffer.Published::idle).diagnostics());
      buffer
          .replace("  ret void", "  nonsense\n  ret void")
          .next(
              each -> {
                assertThat(spillLine.applyAsInt(each.diagnostics())).isEqualTo(before + 1);
                return each.idle();
              });
    }
  }

  @Test
  void aCommentStartsNoTool(@TempDir Path tools) {
    var toolchain = FakeToolchain.create(tools, "");
    try (var editor = new Editor(toolchain.settings())) {
      var buffer = editor.open(Run.example("dead-code.ll"));
      buffer.settled();
      assertThat(
              buffer
                  .replace("  %sum = add i32 %a, %b", "  ; why\n   %sum = add i32 %a,  %b ; so")
                  .next(any -> true)
                  .idle())
          .isTrue();
      assertThat(toolchain.compilations()).isEqualTo(1);
      buffer.replace("add i32", "mul i32").settled();
      assertThat(toolchain.compilations()).isEqualTo(2);
    }
  }

  @Test
  void thousandsOfHintsAreSentOnlyOnceTypingPauses() {
    try (var editor = new Editor(Map.of())) {
      var buffer =
          editor.open(
              IntStream.range(0, 3000)
                  .mapToObj(i -> "  %v" + i + " = add i32 1, 2\n")
                  .collect(joining("", "define void @f() {\n", "  ret void\n}\n")));
      assertThat(buffer.settled()).hasSize(3000);
      var typing = buffer.replace("%v2000 = add", "%v2000 = mul").next(any -> true).diagnostics();
      assertThat(typing)
          .hasSize(100)
          .anyMatch(each -> each.path("message").asText().startsWith("%v2000 "));
      assertThat(buffer.settled()).hasSize(3000);
    }
  }

  @Test
  void theExplorerListsPassesAndNamesTheOneThatRemovesAnInstruction() {
    try (var editor = new Editor(Map.of("passes", "sroa,instcombine"))) {
      var buffer = editor.open(Run.example("dead-code.ll"));
      var passes = buffer.command("passes", "function", "@sum").path("passes");
      assertThat(passes.findValuesAsText("pass")).startsWith("SROAPass", "InstCombinePass");
      assertThat(passes.at("/0/before").asText()).contains("alloca");
      assertThat(passes.at("/0/after").asText())
          .doesNotContain("alloca")
          .isEqualTo(passes.at("/1/before").asText());
      assertThat(passes).anyMatch(pass -> pass.path("machine").asBoolean());
      assertThat(
              Stream.of("store", "%twice =", "%sum =")
                  .map(
                      place ->
                          buffer
                              .command(
                                  "passRemoving", "position", buffer.position(buffer.offset(place)))
                              .path("text")
                              .asText()
                              .split(" ")[0]))
          .containsExactly("SROAPass", "InstCombinePass", "No");
    }
  }
}
