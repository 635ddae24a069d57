package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The corpus's AMDGPU and NVPTX tests, compiled as their RUN lines say by {@code llc} and by
 * irlens.
 */
class CorpusFiguresTest {
  private static final Pattern RUN = Pattern.compile("(?m)^; ?RUN: llc ([^|\\n]*%s[^|\\n]*)");
  private static final Pattern READ_WITHOUT_TRUST =
      Pattern.compile("--?(?:(?:mtriple|mcpu|mattr|march)[= ]\\S+|O[0-3])");

  @ParameterizedTest
  @ValueSource(strings = {"22", "bundled"})
  void everyFigureIsThatOfLlc(String llvm) {
    var llc = llvm.equals("22") ? Needs.tool("llc-22") : Run.DIST.resolve("llvm/llc");
    var files =
        Corpus.all().stream()
            .filter(
                entry ->
                    entry.valid(llvm)
                        && !entry.mayBeATemplate()
                        && entry.file().toString().matches(".*/CodeGen/(AMDGPU|NVPTX)/.*")
                        && !entry.text().contains("XFAIL"))
            .toList();
    var expected = new LinkedHashMap<Path, List<String>>();
    for (var entry : Corpus.sample(files, Corpus.stride())) {
      RUN.matcher(entry.text())
          .results()
          .map(line -> line.group(1))
          .filter(line -> !line.matches(".*-(stop|start|run-pass|passes).*|.*\\\\"))
          .findFirst()
          .ifPresent(
              line -> {
                var flags =
                    READ_WITHOUT_TRUST
                        .matcher(line)
                        .results()
                        .map(flag -> flag.group().replace(' ', '=').replace("\"", ""))
                        .toList();
                var plain =
                    Run.of(llc, flags, PlainTools.RESOURCE_REMARKS, entry.file(), "-o", "-");
                if (plain.status() == 0 && !PlainTools.figures(plain).isEmpty()) {
                  expected.put(entry.file(), PlainTools.figures(plain));
                }
              });
    }
    var wrong = new ArrayList<String>();
    for (var report :
        Run.report("resources", "--llvm", llvm, "--cuda", Run.RESOURCES, expected.keySet())) {
      var missing = new ArrayList<>(expected.get(Path.of(report.path("path").asText())));
      missing.removeAll(new HashSet<>(PlainTools.figures(report)));
      missing.stream()
          .limit(1)
          .forEach(
              figure -> wrong.add(report.path("path") + ": " + figure + " " + Run.errors(report)));
    }
    System.out.printf(
        "Corpus figures with LLVM %s: %d in %d files%n",
        llvm, expected.values().stream().mapToInt(List::size).sum(), expected.size());
    assertThat(expected).isNotEmpty();
    assertThat(wrong).isEmpty();
  }

  @Test
  void eachRunLineGivesFiguresOfItsOwn() {
    var file = Needs.corpus().resolve("llvm-21/CodeGen/AMDGPU/collapse-endcf.ll");
    var rows = Run.with(Run.check("--llvm", "22", file), "resources", "target", "tahiti");
    for (var level : List.of("", "-O0")) {
      var own = Run.JSON.createObjectNode();
      own.putArray("resources")
          .addAll(rows.stream().filter(row -> row.path("flags").asText().equals(level)).toList());
      assertThat(PlainTools.figures(own))
          .containsAll(
              PlainTools.figures(
                  Run.of(
                          Needs.tool("llc-22"),
                          "-mtriple=amdgcn",
                          "-mcpu=tahiti",
                          level.isEmpty() ? "-O2" : level,
                          PlainTools.RESOURCE_REMARKS,
                          file,
                          "-o",
                          "-")
                      .ok()));
    }
  }
}
