package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The corpus's RUN lines, against what lit makes of them with the same tools. */
class CorpusLitTest {
  private static final int STRIDE = Integer.getInteger("irlens.litStride", 64);

  @TempDir Path root;

  private final Multiset<String> counts = HashMultiset.create();
  private final Multiset<String> skips = HashMultiset.create();
  private final List<String> contradictions = new ArrayList<>();

  @Test
  void fewLinesAreSkippedAndNoVerdictDiffers() throws IOException {
    var corpus = root.resolve("corpus");
    Run.of("cp", "-RL", Needs.corpus(), corpus).ok();
    Run.of("chmod", "-R", "u+w", corpus).ok();
    var tests =
        Corpus.all().stream()
            .filter(entry -> entry.text().contains("RUN:"))
            .map(entry -> corpus.resolve(Needs.corpus().relativize(entry.file())))
            .toList();
    var chosen = Corpus.sample(tests, STRIDE);
    var translator = corpus.resolve("spirv-translator");

    var others = chosen.stream().filter(test -> !test.startsWith(translator)).toList();
    compare(corpus, others, "22", "/usr/lib/llvm-22/bin");

    // The translator's tests need its own tools, which are packaged for LLVM 19.
    var tools = List.of(Needs.tool("llvm-spirv-19"), Needs.tool("spirv-val"));
    var setting = Map.of("lit", Map.of("tools", Run.words(tools)));
    Run.write(translator.resolve("irlens.json"), Run.JSON.writeValueAsString(setting));
    var links = Files.createDirectory(root.resolve("bin"));
    Files.createSymbolicLink(links.resolve("llvm-spirv"), tools.get(0));
    Files.createSymbolicLink(links.resolve("spirv-val"), tools.get(1));
    var own = chosen.stream().filter(test -> test.startsWith(translator)).toList();
    compare(translator, own, "19", "/usr/lib/llvm-19/bin:" + links + ":/usr/lib/llvm-22/bin");

    assertThat(contradictions).isEmpty();
    assertThat(counts.elementSet()).contains("tests that lit passes", "tests that lit fails");
    // A sample may hit one of the few tests that hold most of the skipped lines.
    int percent = STRIDE == 1 ? 2 : 5;
    assertThat(counts.count("skipped") * 100).isLessThanOrEqualTo(counts.count("lines") * percent);
  }

  private void compare(Path folder, List<Path> tests, String llvm, String path) {
    // irlens comes first, as lit leaves files behind.
    var reports = new ArrayList<JsonNode>();
    for (var batch : Lists.partition(tests, 300)) {
      reports.addAll(Run.report("check", "--trust", "--llvm", llvm, "--stage=transform", batch));
    }
    var verdicts = new HashMap<Path, PlainLit.Verdict>();
    for (var batch : Lists.partition(tests, 300)) {
      verdicts.putAll(PlainLit.run(folder, batch, path, List.of()));
    }
    assertThat(verdicts).hasSameSizeAs(reports);
    for (var report : reports) {
      var verdict = verdicts.get(Path.of(report.path("path").asText()));
      var contradiction = PlainLit.contradiction(report, verdict);
      if (!contradiction.isEmpty()) {
        contradictions.add(contradiction);
      }
      if (verdict.ran()) {
        count(report, verdict);
      }
    }
    System.out.println("Up to LLVM " + llvm + ": " + counts);
    System.out.println("Skipped: " + Multisets.copyHighestCountFirst(skips));
  }

  private void count(JsonNode report, PlainLit.Verdict verdict) {
    counts.add(verdict.passes() ? "tests that lit passes" : "tests that lit fails");
    for (var line : report.path("runLines")) {
      var status = line.path("status").asText();
      var reason = line.path("reason").asText();
      counts.add("lines");
      counts.add(reason.startsWith("It has no command") ? "without a command" : status);
      if (status.equals("skipped")) {
        skips.add(reason);
      } else if (verdict.passes() || line.path("line").asInt() <= verdict.line()) {
        counts.add("compared");
      }
    }
  }
}
