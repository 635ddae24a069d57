package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is blamed for a large frame, and whether the reason is the true one. */
class FrameBlameTest {
  private static final String SPLIT = "module(coro-early),cgscc(coro-split)";
  private static final String COROUTINE =
      """
      define ptr @f() presplitcoroutine {
        %big = alloca [4096 x i8]
        %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
        %size = call i64 @llvm.coro.size.i64()
        %memory = call ptr @malloc(i64 %size)
        %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
      STEPS
        br label %done
      done:
        call void @llvm.coro.end(ptr %handle, i1 false, token none)
        ret ptr %handle
      }
      declare ptr @malloc(i64)
      declare void @use(ptr)
      """;

  private static final Map<String, String> STEPS =
      Map.of(
          "start", "call void @llvm.lifetime.start.p0(ptr %big)",
          "end", "call void @llvm.lifetime.end.p0(ptr %big)",
          "pass", "call void @use(ptr %big)",
          "write", "store volatile i8 1, ptr %big",
          "suspend",
              "%s# = call i8 @llvm.coro.suspend(token none, i1 false)\n"
                  + "switch i8 %s#, label %done [ i8 0, label %on# ]\non#:");

  /**
   * The steps of a coroutine, and those that are left once the stated reason is removed.
   *
   * @param evidence the steps that the related locations are on, counted from 0
   */
  record Cause(String steps, String reason, List<Integer> evidence, String cured) {}

  private static final List<Cause> CAUSES =
      List.of(
          new Cause(
              "suspend write suspend write suspend",
              "still needed after a suspend point",
              List.of(2),
              "suspend write write suspend suspend"),
          new Cause(
              "suspend start pass suspend suspend pass end suspend",
              "still needed after 2 suspend points",
              List.of(3, 4),
              "suspend start pass pass end suspend suspend suspend"),
          new Cause(
              "suspend start write suspend end",
              "no llvm.lifetime.end ends its life before a suspend point",
              List.of(3),
              "suspend start write end suspend"),
          new Cause(
              "suspend start write",
              "no llvm.lifetime.end ends its life before the coroutine ends",
              List.of(),
              "suspend start write end"),
          new Cause(
              "suspend pass",
              "its address escapes and it has no lifetime markers",
              List.of(1),
              "suspend start pass end"),
          new Cause(
              "start pass end suspend start pass end",
              "must be the same when its life starts again after a suspend point",
              List.of(3),
              "start write end suspend start write end"));

  @TempDir Path folder;

  static Stream<Cause> causes() {
    return CAUSES.stream();
  }

  @ParameterizedTest
  @MethodSource("causes")
  void withoutTheStatedReasonPlainOptMakesASmallFrame(Cause cause) {
    var opt = Needs.tool("opt-22");
    var file = Run.write(folder.resolve("cause.ll"), coroutine(cause.steps));
    var report = Run.report("frames", "--llvm", "22", "--passes", SPLIT, file).get(0);
    var blamed = Run.coded(report, "coroutine-frame");
    assertThat(blamed).hasSize(1);
    assertThat(blamed.get(0).path("message").asText())
        .startsWith("%big takes 4096 of")
        .contains(cause.reason);
    var lines = Run.read(file).lines().toList();
    assertThat(blamed.get(0).path("related").valueStream())
        .map(related -> lines.get(related.path("line").asInt() - 2))
        .isEqualTo(cause.evidence.stream().map(step -> "; step " + step).toList());

    var cured = Run.write(folder.resolve("cured.ll"), coroutine(cause.cured));
    var split =
        Run.of(opt, "-passes=" + SPLIT, "-pass-remarks=coro-split", "-disable-output", cured);
    assertThat(PlainTools.frames(split.ok())).containsExactly("f 24 8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tasks.ll", "tasks-numbered-debug.ll"})
  void onlyTheLargestOfASharedSlotIsBlamed(String name) {
    var file = Workloads.get(name);
    var lines = Run.read(file).lines().toList();
    var report = Run.report("frames", "--llvm", "22", file).get(0);
    var blamed = Run.coded(report, "coroutine-frame");
    assertThat(blamed).hasSize(1);
    assertThat(blamed.get(0).path("message").asText())
        .contains("takes 4096 of", "still needed after a suspend point");
    assertThat(lines.get(blamed.get(0).path("line").asInt() - 1)).contains("alloca %\"struct.std");
    assertThat(blamed.get(0).at("/related/1/message").asText())
        .endsWith("shares the slot, and needs 512 bytes of it.");
    assertThat(largest(report).path("members").findValuesAsText("size"))
        .containsOnly("4096", "512", "1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "bundled"})
  void hoversAndTheViewGiveEachValueItsOwnSize(String llvm) {
    var file = Run.ROOT.resolve("vscode-extension/test/fixtures/shared-slot.ll");
    assertThat(Run.irlens("frames", "--llvm", llvm, file).out())
        .contains("%request (48 bytes)", "%\"<b>reply</b>\" (32 bytes)");
    try (var editor = new Editor(Map.of("llvm", llvm))) {
      var buffer = editor.open(Run.read(file));
      buffer.settled();
      assertThat(buffer.hover("%\"<b>reply</b>\" ="))
          .contains("32 bytes, in a slot of 48", "suspend on line 24.");
      assertThat(buffer.hover("@exchange(")).contains("(48 bytes)", "(32 bytes)");
      assertThat(buffer.hover("call i8 @llvm.coro.suspend"))
          .contains("in the text: `%port`, `%request`.");
    }
  }

  @Test
  void theOracleSeesEachKindOfWrongLayout() {
    var file = Workloads.get("tasks.ll");
    var oracle = new FrameOracle(Needs.tool("opt-22"), "default<O2>", file);
    var frame =
        Run.with(
                Run.report("frames", "--llvm", "22", file).get(0),
                "frames",
                "function",
                "_Z11copy_chunksb")
            .get(0);
    assertThat(oracle.faults(frame)).isEmpty();
    List<Consumer<ObjectNode>> lies =
        List.of(
            field -> field.put("offset", field.path("offset").asLong() + 8),
            field -> field.put("size", 4088),
            field -> field.put("kind", "padding"),
            field -> field.put("kind", "spill"),
            field -> field.withArray("members").removeAll(),
            field -> field.withArray("members").addObject().put("value", "%small").put("size", 1),
            field -> field.path("members").forEach(each -> ((ObjectNode) each).put("size", 4096)));
    for (var lie : lies) {
      JsonNode wrong = frame.deepCopy();
      lie.accept(largest(wrong));
      assertThat(oracle.faults(wrong)).as("%s", wrong).isNotEmpty();
    }
  }

  private static ObjectNode largest(JsonNode json) {
    return (ObjectNode)
        json.findValues("fields").stream()
            .flatMap(JsonNode::valueStream)
            .filter(field -> field.path("size").asLong() == 4096)
            .findFirst()
            .orElseThrow();
  }

  private static String coroutine(String steps) {
    var body = new StringBuilder();
    var words = steps.split(" ");
    for (int i = 0; i < words.length; i++) {
      body.append("; step " + i + "\n" + STEPS.get(words[i]).replace("#", "" + i) + "\n");
    }
    return COROUTINE.replace("STEPS", body);
  }
}
