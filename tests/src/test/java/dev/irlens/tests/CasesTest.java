package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The files in {@code cases}, whose comments say which diagnostics start on a line, or within the
 * function that it opens.
 */
class CasesTest {
  private static final Pattern MARKER =
      Pattern.compile(" ; expect(-within|-not)?: (\\S+)$", Pattern.MULTILINE);

  @TestFactory
  Stream<DynamicTest> eachCaseGetsItsDiagnosticsAndNoOtherError(@TempDir Path folder)
      throws IOException {
    Needs.tool("opt-22");
    Needs.tool("FileCheck");
    var cases = Run.RESOURCES.resolve("cases");
    try (var files = Files.list(cases)) {
      files.forEach(
          file ->
              Run.write(
                  folder.resolve(file.getFileName()),
                  MARKER.matcher(Run.read(file)).replaceAll("")));
    }
    return Run.report("check", "--llvm", "22", "--trust", folder).stream()
        .map(
            report -> {
              var name = Path.of(report.path("path").asText()).getFileName();
              return DynamicTest.dynamicTest(
                  name.toString(),
                  () -> holds(Run.read(cases.resolve(name)).lines().toList(), report));
            });
  }

  private static void holds(List<String> lines, JsonNode report) {
    var unexpected = new ArrayList<>(Run.errors(report));
    for (int i = 0; i < lines.size(); i++) {
      var marker = MARKER.matcher(lines.get(i));
      if (marker.find()) {
        int first = i + 1;
        int last =
            "-within".equals(marker.group(1))
                ? first + lines.subList(i, lines.size()).indexOf("}")
                : first;
        var found =
            report
                .path("diagnostics")
                .valueStream()
                .filter(
                    each ->
                        each.path("code").asText().matches(marker.group(2))
                            && each.path("line").asInt() >= first
                            && each.path("line").asInt() <= last)
                .toList();
        assertThat(found.isEmpty())
            .as("%s in %s", lines.get(i), report)
            .isEqualTo("-not".equals(marker.group(1)));
        unexpected.removeAll(found);
      }
    }
    assertThat(unexpected).isEmpty();
  }
}
