package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The files in {@code cases}, whose comments say which diagnostics start on a line, or within the
 * function that it opens.
 */
class CasesTest {
  private static final Pattern MARKER =
      Pattern.compile(" ; expect(-within|-not)?: (\\S+)$", Pattern.MULTILINE);

  private static final Path CASES = Run.RESOURCES.resolve("cases");
  @TempDir static Path folder;

  /** One run checks them all. */
  private static final Supplier<List<JsonNode>> REPORTS =
      com.google.common.base.Suppliers.memoize(
          () -> {
            names()
                .forEach(
                    name ->
                        Run.write(
                            folder.resolve(name),
                            MARKER.matcher(Run.read(CASES.resolve(name))).replaceAll("")));
            return Run.report("check", "--llvm", "22", "--trust", folder);
          });

  static Stream<String> names() {
    return Arrays.stream(CASES.toFile().list()).sorted();
  }

  @ParameterizedTest
  @MethodSource("names")
  void eachCaseGetsItsDiagnosticsAndNoOtherError(String name) {
    Needs.tool("opt-22");
    Needs.tool("FileCheck");
    holds(
        Run.read(CASES.resolve(name)).lines().toList(),
        REPORTS.get().stream()
            .filter(report -> Path.of(report.path("path").asText()).endsWith(name))
            .findFirst()
            .orElseThrow());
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
