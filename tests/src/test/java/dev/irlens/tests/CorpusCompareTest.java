package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The corpus's AMDGPU tests under two versions of LLVM, against the remarks of plain {@code llc}.
 */
class CorpusCompareTest {
  private static final Pattern RUN = Pattern.compile("(?m)^; ?RUN: llc ([^|\\n]*%s[^|\\n]*)");
  private static final Pattern READ_WITHOUT_TRUST =
      Pattern.compile("--?(?:(?:mtriple|mcpu|mattr|march)[= ]\\S+|O[0-3])");
  private static final Pattern REMARK = Pattern.compile("(?m)^remark: \\S+ +([A-Z][^:]*): (\\S+)$");
  private static final Map<String, String> FIGURES =
      Map.of(
          "SGPRs", "sgprs",
          "TotalSGPRs", "sgprs",
          "VGPRs", "vgprs",
          "AGPRs", "agprs",
          "ScratchSize [bytes/lane]", "scratchBytes",
          "Dynamic Stack", "dynamicStack",
          "Occupancy [waves/SIMD]", "occupancy",
          "SGPRs Spill", "sgprSpills",
          "VGPRs Spill", "vgprSpills",
          "LDS Size [bytes/block]", "ldsBytes");

  @Test
  void theChangesAreThoseBetweenThePlainTools(@TempDir Path folder) {
    Needs.tool("llc-19");
    Needs.tool("llc-22");
    var files =
        Corpus.all().stream()
            .filter(entry -> entry.valid("22") && !entry.mayBeATemplate())
            .filter(entry -> entry.file().toString().contains("/CodeGen/AMDGPU/"))
            .toList();
    var expected = new TreeSet<String>();
    var measured = new HashSet<String>();
    int copies = 0;
    for (var entry : Corpus.sample(files, Corpus.stride())) {
      var line =
          RUN.matcher(entry.text())
              .results()
              .map(found -> found.group(1))
              .filter(
                  text ->
                      !text.matches(".*-(stop|start|run-pass|passes).*|.*\\\\")
                          && text.contains("amdgcn"))
              .findFirst();
      var flags =
          READ_WITHOUT_TRUST
              .matcher(line.orElse(""))
              .results()
              .map(flag -> flag.group().replace(' ', '=').replace("\"", ""))
              .toList();
      var base = line.isEmpty() ? Map.<String, String>of() : figures("19", flags, entry.file());
      var own = base.isEmpty() ? base : figures("22", flags, entry.file());
      if (own.isEmpty()) {
        continue;
      }
      var name = copies++ + "-" + entry.file().getFileName();
      var runLine = "; RUN: llc " + String.join(" ", flags) + " < %s\n";
      Run.write(folder.resolve(name), runLine + entry.text().replace("RUN:", "OFF:"));
      own.forEach(
          (figure, value) -> {
            measured.add(name + " " + figure);
            if (!base.getOrDefault(figure, value).equals(value)) {
              expected.add(name + " " + figure + " " + base.get(figure) + " " + value);
            }
          });
    }

    var found = new TreeSet<String>();
    int others = 0;
    for (var report : Run.report("compare", "--llvm", "22", "--base-llvm", "19", folder)) {
      for (var change : report.path("changes")) {
        var figure =
            Path.of(report.path("path").asText()).getFileName()
                + " "
                + change.path("function").asText()
                + " "
                + change.path("figure").asText();
        if (measured.contains(figure)) {
          found.add(figure + " " + change.path("base") + " " + change.path("value"));
        } else {
          others++;
        }
      }
    }
    System.out.printf(
        "LLVM 19 against 22: %d of %d figures differ in %d files; %d more changes are of figures without a remark%n",
        expected.size(), measured.size(), copies, others);
    assertThat(found).isNotEmpty().containsExactlyElementsOf(expected);
    assertThat(Run.report("compare", "--llvm", "22", "--base-llvm", "22", folder))
        .hasSize(copies)
        .allMatch(
            report -> report.path("changes").isEmpty() && report.path("uncompared").isEmpty());
  }

  /** By function and figure; none if {@code llc} fails or does not know the processor. */
  private static Map<String, String> figures(String llvm, List<String> flags, Path file) {
    var llc = Run.of("llc-" + llvm, flags, PlainTools.RESOURCE_REMARKS, file, "-filetype=null");
    var figures = new HashMap<String, String>();
    if (llc.status() != 0 || llc.err().contains("not a recognized")) {
      return figures;
    }
    var function = "";
    for (var remark : REMARK.matcher(llc.err()).results().toList()) {
      var value = remark.group(2).replace("False", "0").replace("True", "1");
      if (remark.group(1).equals("Function Name")) {
        function = remark.group(2);
      } else if (FIGURES.containsKey(remark.group(1)) && value.matches("\\d+")) {
        figures.put(function + " " + FIGURES.get(remark.group(1)), value);
      }
    }
    return figures;
  }
}
