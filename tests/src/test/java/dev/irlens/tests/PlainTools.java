package dev.irlens.tests;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The figures that LLVM's own tools print, as the JSON report names them. */
final class PlainTools {
  private static final Map<String, String> REMARKS =
      Map.of(
          "VGPRs",
          "vgprs",
          "AGPRs",
          "agprs",
          "TotalSGPRs",
          "sgprs",
          "VGPRs Spill",
          "vgprSpills",
          "SGPRs Spill",
          "sgprSpills",
          "ScratchSize [bytes/lane]",
          "scratchBytes",
          "Occupancy [waves/SIMD]",
          "occupancy",
          "LDS Size [bytes/block]",
          "ldsBytes");

  static final String RESOURCE_REMARKS = "-pass-remarks-analysis=kernel-resource-usage";

  private PlainTools() {}

  /** {@code opt -O2 | llc} of LLVM 22. */
  static Run compile(Path file, Object... llcFlags) {
    return Run.of(
            new ProcessBuilder(Run.words("sh", "-c", "opt-22 -O2 | llc-22 \"$@\"", "sh", llcFlags))
                .redirectInput(file.toFile()),
            "")
        .ok();
  }

  /** Entries of the form "function key value", from resource remarks and from PTX. */
  static List<String> figures(Run llc) {
    var figures = new ArrayList<String>();
    var function = "";
    for (var remark :
        Pattern.compile("(?m)^remark: \\S+ +(.*?): (.*)$").matcher(llc.err()).results().toList()) {
      function = remark.group(1).equals("Function Name") ? remark.group(2) : function;
      if (REMARKS.containsKey(remark.group(1)) && remark.group(2).matches("\\d+")) {
        figures.add(function + " " + REMARKS.get(remark.group(1)) + " " + remark.group(2));
      }
    }
    Pattern.compile(
            "(?m)^(?:\\.\\w+ )*\\.(?:entry|func) +(?:\\([^)]*\\) )?([\\w$]+)[^{;]*\\{(?:\\s*\\.local[^\\n]*__local_depot\\d+\\[(\\d+)])?")
        .matcher(llc.out().replaceAll("//.*", ""))
        .results()
        .forEach(
            ptx ->
                figures.add(ptx.group(1) + " localBytes " + requireNonNullElse(ptx.group(2), "0")));
    return figures;
  }

  static List<String> figures(JsonNode file) {
    return figures(file.path("resources").valueStream().toList());
  }

  static List<String> figures(List<JsonNode> rows) {
    return rows.stream()
        .flatMap(
            row ->
                row.properties().stream()
                    .map(
                        each ->
                            row.path("function").asText()
                                + " "
                                + each.getKey()
                                + " "
                                + each.getValue()))
        .toList();
  }

  /** The text with the edits of a trial, whose lines and columns count from 0. */
  static String edited(String text, JsonNode edits) {
    var starts = new ArrayList<>(List.of(0));
    Pattern.compile("\n").matcher(text).results().forEach(end -> starts.add(end.end()));
    var out = new StringBuilder();
    int at = 0;
    for (var edit : edits) {
      out.append(text, at, starts.get(edit.path("line").asInt()) + edit.path("column").asInt())
          .append(edit.path("text").asText());
      at = starts.get(edit.path("endLine").asInt()) + edit.path("endColumn").asInt();
    }
    return out.append(text, at, text.length()).toString();
  }

  /** Entries of the form "function size align". */
  static List<String> frames(Run opt) {
    return Pattern.compile("Split '(.*)' \\(frame_size=(\\d+), align=(\\d+)")
        .matcher(opt.err())
        .results()
        .map(split -> split.group(1) + " " + split.group(2) + " " + split.group(3))
        .distinct()
        .toList();
  }

  static List<String> frames(JsonNode file) {
    return file.path("frames")
        .valueStream()
        .map(
            frame ->
                frame.path("function").asText()
                    + " "
                    + frame.path("size")
                    + " "
                    + frame.path("align"))
        .toList();
  }

  static void assertCovered(JsonNode frame) {
    long end = 0;
    for (var field : frame.path("fields")) {
      assertThat(field.path("offset").asLong()).as("%s", frame).isEqualTo(end);
      end += field.path("size").asLong();
    }
    assertThat(end).as("%s", frame).isEqualTo(frame.path("size").asLong());
  }
}
