package dev.irlens.server.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An earlier JSON report, and what has become worse since. */
public final class Baseline {
  private final Map<Path, JsonNode> files = new HashMap<>();

  public Baseline(Path path) {
    JsonNode root;
    try {
      root = new ObjectMapper().readTree(path.toFile());
    } catch (IOException e) {
      throw new SettingsException(
          "Cannot read the baseline "
              + path
              + ": "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
    if (root.path("schema").asInt() != JsonReport.SCHEMA || !root.path("files").isArray()) {
      throw new SettingsException(
          path
              + " is not a report of schema "
              + JsonReport.SCHEMA
              + ". Make one with irlens check --format json.");
    }
    root.path("files").forEach(file -> files.put(key(file.path("path").asText()), file));
  }

  /**
   * The regressions of a file. What only one of the two reports has gets a note, so that a moved
   * file or another target does not pass unseen.
   */
  public List<Diagnostic> compare(FileReport now) {
    var before = files.get(key(now.path()));
    var whole = Extract.whole(now.snapshot());
    if (before == null) {
      return List.of(
          Diagnostic.of(
              Code.REGRESSION,
              Severity.INFORMATION,
              whole.spanOf(null),
              "The baseline has no file " + now.path() + ", so nothing is compared."));
    }
    var found = new ArrayList<Diagnostic>();
    for (var resources : now.report().resources()) {
      var old =
          entry(before.path("resources"), resources.symbol())
              .filter(
                  each ->
                      each.path("target").asText().equals(resources.target())
                          && each.path("flags").asText().equals(resources.flags()))
              .findFirst();
      old.ifPresent(
          figures ->
              resources
                  .figures()
                  .forEach(
                      (figure, value) -> {
                        if (figures.has(figure.key())
                            && figure.worsened(figures.path(figure.key()).asLong(), value)) {
                          found.add(
                              Diagnostic.error(
                                      Code.REGRESSION,
                                      whole.spanOf(resources.function()),
                                      "%s of @%s on %s went from %d to %d."
                                          .formatted(
                                              figure.key(),
                                              resources.symbol(),
                                              resources.label(),
                                              figures.path(figure.key()).asLong(),
                                              value))
                                  .withTarget(resources.target()));
                        }
                      }));
    }
    for (var frame : now.report().frames()) {
      entry(before.path("frames"), frame.function().plain())
          .map(old -> old.path("size").asLong())
          .filter(size -> frame.size() > size)
          .findFirst()
          .ifPresent(
              size ->
                  found.add(
                      Diagnostic.error(
                          Code.REGRESSION,
                          whole.spanOf(frame.function()),
                          "The frame of %s grew from %d to %d bytes."
                              .formatted(frame.function(), size, frame.size()))));
    }
    var lost = lost(before, now.report());
    if (!lost.isEmpty()) {
      found.add(
          Diagnostic.of(
              Code.REGRESSION,
              Severity.INFORMATION,
              whole.spanOf(null),
              "This run has nothing to compare with the baseline's "
                  + lost.get(0)
                  + (lost.size() == 1 ? "" : " and " + (lost.size() - 1) + " more")
                  + ". Use the same targets, flags and stage."));
    }
    return found;
  }

  private static List<String> lost(JsonNode before, Report now) {
    var rows =
        now.resources().stream()
            .map(each -> row(each.symbol(), each.target(), each.flags()))
            .collect(Collectors.toSet());
    var frames =
        now.frames().stream().map(each -> each.function().plain()).collect(Collectors.toSet());
    return Stream.concat(
            before
                .path("resources")
                .valueStream()
                .map(
                    each ->
                        row(
                            each.path("function").asText(),
                            each.path("target").asText(),
                            each.path("flags").asText()))
                .filter(each -> !rows.contains(each)),
            before
                .path("frames")
                .valueStream()
                .map(each -> each.path("function").asText())
                .filter(each -> !frames.contains(each))
                .map(each -> "frame of @" + each))
        .toList();
  }

  private static String row(String function, String target, String flags) {
    return ("figures of @" + function + " on " + target + " " + flags).strip();
  }

  private static Stream<JsonNode> entry(JsonNode list, String function) {
    return list.valueStream().filter(each -> each.path("function").asText().equals(function));
  }

  private static Path key(String path) {
    return Path.of(path.replace('\\', '/').replace("<stdin>", "-")).toAbsolutePath().normalize();
  }
}
