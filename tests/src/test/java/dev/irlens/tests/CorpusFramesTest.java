package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Every coroutine of the corpus that LLVM splits. */
class CorpusFramesTest {
  private static final String PASSES = "module(coro-early),cgscc(coro-split)";

  @Test
  void framesHaveLlvmsSizeAndLayout() {
    var opts = Map.of("22", Needs.tool("opt-22"), "19", Needs.tool("opt-19"));
    var remaining =
        new ArrayList<>(
            Corpus.all().stream()
                .filter(entry -> entry.text().contains("@llvm.coro.id"))
                .map(Corpus::file)
                .toList());
    long named = 0;
    long all = 0;
    int count = 0;
    for (var llvm : List.of("22", "19")) {
      var expected = new LinkedHashMap<Path, List<String>>();
      for (var file : remaining) {
        var opt =
            Run.of(
                opts.get(llvm),
                "-passes=" + PASSES,
                "-pass-remarks=coro-split",
                "-disable-output",
                file);
        if (opt.status() == 0 && !PlainTools.frames(opt).isEmpty()) {
          expected.put(file, PlainTools.frames(opt));
        }
      }
      remaining.removeAll(expected.keySet());
      var reports = Run.report("frames", "--llvm", llvm, "--passes", PASSES, expected.keySet());
      reports.forEach(CorpusFramesTest::keepFirstRun);
      assertLaidOutAsBy(opts.get(llvm), Corpus.sample(reports, Corpus.stride()));
      for (var report : reports) {
        var file = Path.of(report.path("path").asText());
        assertThat(PlainTools.frames(report))
            .as("%s", report)
            .containsExactlyInAnyOrderElementsOf(expected.get(file));
        for (var frame : report.path("frames")) {
          count++;
          PlainTools.assertCovered(frame);
          for (var field : frame.path("fields")) {
            var kind = field.path("kind").asText();
            all += kind.equals("padding") ? 0 : field.path("size").asLong();
            named +=
                kind.matches("resume|destroy|promise|index") || !field.path("values").isEmpty()
                    ? field.path("size").asLong()
                    : 0;
          }
        }
      }
    }
    System.out.printf(
        "Corpus frames: %d, with a name or a role for %d of %d bytes%n", count, named, all);
    assertThat(count).isGreaterThan(100);
    assertThat(named * 100).isGreaterThanOrEqualTo(all * 95);
  }

  /** A later RUN line may give a frame of its own, for another triple. */
  private static void keepFirstRun(JsonNode report) {
    var first = Run.with(report, "frames", "run", report.at("/frames/0/run").asText());
    ((ObjectNode) report).putArray("frames").addAll(first);
  }

  private static void assertLaidOutAsBy(Path opt, List<JsonNode> reports) {
    int fields = 0;
    int compared = 0;
    int values = 0;
    int uncompared = 0;
    for (var report : reports) {
      var oracle = new FrameOracle(opt, PASSES, Path.of(report.path("path").asText()));
      for (var frame : report.path("frames")) {
        assertThat(oracle.faults(frame)).as("%s", report.path("path")).isEmpty();
        fields += frame.path("fields").size() - Run.with(frame, "fields", "kind", "padding").size();
      }
      compared += oracle.fields;
      values += oracle.values;
      uncompared += oracle.uncompared;
    }
    System.out.printf(
        "As in plain %s: %d of %d fields, and %d of %d values; the rest could not be compared%n",
        opt.getFileName(), compared, fields, values, values + uncompared);
    assertThat(compared * 10).isGreaterThanOrEqualTo(fields * 8);
  }

  @Test
  void aSymmetricTransferIsSeenToBecomeATailCall() {
    try (var editor = new Editor(Map.of("llvm", "bundled"))) {
      var buffer =
          editor.open(
              Needs.corpus().resolve("llvm-21/Transforms/Coroutines/coro-split-musttail.ll"));
      buffer.settled();
      int suspend = buffer.text().lastIndexOf("call i8 @llvm.coro.suspend(");
      assertThat(
              buffer
                  .request("hover", "position", buffer.position(suspend))
                  .at("/contents/value")
                  .asText())
          .contains("became a `musttail` call");
    }
  }
}
