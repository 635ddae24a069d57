package dev.irlens.server.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
   * The regressions of a file. One that the baseline lacks gets a note, so that a moved file does
   * not pass unseen.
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
    return found;
  }

  private static Stream<JsonNode> entry(JsonNode list, String function) {
    return list.valueStream().filter(each -> each.path("function").asText().equals(function));
  }

  private static Path key(String path) {
    return Path.of(path.replace('\\', '/').replace("<stdin>", "-")).toAbsolutePath().normalize();
  }
}
