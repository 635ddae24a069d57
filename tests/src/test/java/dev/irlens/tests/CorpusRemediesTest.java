package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every next step and remedy that is promised for the corpus's AMDGPU kernels is applied to the
 * kernel itself, and compiled by plain {@code llc}.
 */
class CorpusRemediesTest {
  private static final List<String> CPUS =
      List.of("gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100");

  /** With all files the five GPUs take long, so a sample takes fewer than other tests do. */
  private static final int THINNER = 4;

  private final Multiset<String> counts = TreeMultiset.create();
  private final List<String> broken = new ArrayList<>();
  private final Map<String, List<String>> compiled = new HashMap<>();
  private String cpu = "";

  @ParameterizedTest
  @ValueSource(strings = {"gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100"})
  void everyPromiseHolds(String gpu) {
    Needs.tool("llc-22");
    cpu = gpu;
    var files =
        Corpus.all().stream()
            .filter(entry -> entry.valid("22") && entry.text().contains("define amdgpu_kernel"))
            .toList();
    int stride = Corpus.stride() == 1 ? 1 : Corpus.stride() * THINNER;
    try (var editor = new Editor(Map.of("llvm", "22", "target", cpu, "passes", "none"))) {
      for (var entry :
          Corpus.sample(files.subList(CPUS.indexOf(cpu) % stride, files.size()), stride)) {
        var text = forAnyGpu(entry.text());
        if (!plain(text).isEmpty()) {
          var buffer = editor.open(text);
          check(buffer, entry.file().getFileName().toString());
          buffer.close();
        }
        compiled.clear();
      }
    }
    System.out.printf("Corpus remedies on %s: %s%n", cpu, counts);
    assertThat(broken).isEmpty();
    assertThat(counts.elementSet()).contains("kernels", "trials");
  }

  private static String forAnyGpu(String text) {
    return "target triple = \"amdgcn-amd-amdhsa\"\n"
        + text.replaceAll("(?m)^(\\s*;|target ).*\\n", "")
            .replaceAll("\"target-(cpu|features)\"=", "\"was-$1\"=");
  }

  private void check(Buffer buffer, String file) {
    buffer.settled();
    boolean first = true;
    for (var row : buffer.command("resources").path("resources")) {
      var kernel = row.path("function").asText();
      if (!row.has("occupancy") || !header(kernel).matcher(buffer.text()).find()) {
        continue;
      }
      counts.add("kernels");
      var name = file + " " + kernel;
      if (!row.has("limitedBy")) {
        broken.add(name + " has no cause: " + row);
      } else if (row.has("nextStep")) {
        step(buffer.text(), row, name);
      } else if (!row.path("limitedBy").asText().equals("nothing")) {
        counts.add("limited without a step");
      }
      if (first
          || row.has("nextStep")
          || row.path("vgprSpills").asInt() + row.path("calleeSpills").asInt() > 0) {
        trials(buffer, kernel, name);
      }
      first = false;
    }
  }

  private void trials(Buffer buffer, String kernel, String name) {
    for (var trial : buffer.command("whatIf", "function", kernel).path("trials")) {
      if (!trial.has("resources")) {
        continue;
      }
      counts.add("trials");
      var changed = PlainTools.edited(buffer.text(), trial.path("edits"));
      var figures = plain(changed).stream().filter(each -> each.startsWith(kernel + " ")).toList();
      if (figures.isEmpty()
          || !PlainTools.figures(List.of(trial.path("resources"))).containsAll(figures)) {
        broken.add(name + ": " + trial + " gives " + figures);
      }
      if (trial.path("best").asBoolean()) {
        counts.add("quick fixes");
        var fixed = buffer.fixed("@" + kernel + "(", trial.path("change").asText());
        if (!fixed.equals(changed)) {
          broken.add(name + ": the quick fix is not " + trial);
        }
      }
    }
  }

  /**
   * Attributes can be changed as the step says, and globals shrunk. Registers are taken away by a
   * cap, and where the kernel then does not keep to the amount, as with inline assembly, the step
   * cannot be applied.
   */
  private void step(String text, JsonNode row, String name) {
    var kernel = row.path("function").asText();
    var with = row.at("/nextStep/with");
    var attributes = new ArrayList<String>();
    var changed = text;
    if (with.has("registers")) {
      // Where VGPRs and AGPRs are one file, LLVM doubles the cap.
      attributes.add(
          "\"amdgpu-num-vgpr\"=\"" + with.path("registers").asInt() / (isUnified() ? 2 : 1) + "\"");
    }
    if (with.has("scalar-registers")) {
      attributes.add("\"amdgpu-num-sgpr\"=\"" + with.path("scalar-registers") + "\"");
    }
    if (with.has("work-group-size")) {
      attributes.add(
          "\"amdgpu-flat-work-group-size\"=\"%s,%<s\"".formatted(with.path("work-group-size")));
      changed = changed.replace("!reqd_work_group_size", "!was_reqd_work_group_size");
    }
    if (with.has("attribute")) {
      changed = changed.replace("\"amdgpu-waves-per-eu\"", "\"was-waves-per-eu\"");
    }
    if (with.has("shared-memory")) {
      changed = shrunk(changed, row, with.path("shared-memory").asLong());
    }
    var after = figuresOf(withAttributes(changed, kernel, attributes), kernel);
    var kinds = String.join(" and ", with.properties().stream().map(Map.Entry::getKey).toList());
    if (after.isEmpty() || !keepsTo(with, row, after)) {
      counts.add("steps that cannot be applied (" + kinds + ")");
    } else if (after.get("occupancy") >= row.at("/nextStep/occupancy").asLong()) {
      counts.add("steps (" + kinds + ")");
    } else {
      broken.add(name + ": " + row + " gives " + after);
    }
  }

  /** Less of one resource does not promise anything if it comes with more of another. */
  private boolean keepsTo(JsonNode with, JsonNode before, Map<String, Long> after) {
    if (with.has("attribute") || with.has("work-group-size")) {
      return true;
    }
    long vector = vector(before.path("vgprs").asLong(), before.path("agprs").asLong());
    return vector(after.get("vgprs"), after.getOrDefault("agprs", 0L))
            <= with.path("registers").asLong(Math.max(vector, 24))
        && after.get("sgprs")
            <= with.path("scalar-registers").asLong(Math.max(before.path("sgprs").asLong(), 80))
        && after.get("ldsBytes")
            <= with.path("shared-memory").asLong(before.path("ldsBytes").asLong());
  }

  private long vector(long vgprs, long agprs) {
    return isUnified() && agprs > 0 ? (vgprs + 3) / 4 * 4 + agprs : Math.max(vgprs, agprs);
  }

  private boolean isUnified() {
    return Set.of("gfx90a", "gfx942").contains(cpu);
  }

  /** Takes what is too much from the largest globals. */
  private static String shrunk(String text, JsonNode row, long allowed) {
    long excess = row.path("ldsBytes").asLong() - allowed;
    var changed = text;
    for (var global : row.at("/sharedMemory/globals")) {
      long cut = Math.min(excess, global.path("size").asLong() - 1);
      excess -= cut;
      if (cut > 0) {
        var definition =
            "(?m)^(@"
                + Pattern.quote(global.path("name").asText())
                + " = .*?global) .*? (undef|poison)";
        changed =
            changed.replaceFirst(
                definition, "$1 [" + (global.path("size").asLong() - cut) + " x i8] undef");
      }
    }
    return changed;
  }

  /** Those that are written last count, also over a group's. */
  private static String withAttributes(String text, String kernel, List<String> attributes) {
    var changed = text;
    for (var attribute : attributes) {
      var key = attribute.substring(0, attribute.indexOf('='));
      changed = changed.replace(key, "\"was-" + key.substring(1));
    }
    var added = Matcher.quoteReplacement(" " + attributes.stream().collect(joining(" ")));
    return header(kernel).matcher(changed).replaceFirst("$1" + added + "$2");
  }

  private static Pattern header(String kernel) {
    return Pattern.compile(
        "(?s)(amdgpu_kernel void @"
            + Pattern.quote(kernel)
            + "\\(.*?)((?: +align \\d+)?(?: +![\\w.]+ !\\d+)*\\s*\\{ *(?:;[^\\n]*)?\\n)");
  }

  private Map<String, Long> figuresOf(String text, String kernel) {
    var figures = new HashMap<String, Long>();
    for (var figure : plain(text)) {
      var words = figure.split(" ");
      if (words[0].equals(kernel)) {
        figures.put(words[1], Long.parseLong(words[2]));
      }
    }
    return figures;
  }

  /** None if {@code llc} fails. */
  private List<String> plain(String text) {
    return compiled.computeIfAbsent(
        text,
        none -> {
          var llc =
              Run.of(
                  new ProcessBuilder("llc-22", "-mcpu=" + cpu, PlainTools.RESOURCE_REMARKS), text);
          return llc.status() == 0 ? PlainTools.figures(llc) : List.of();
        });
  }
}
