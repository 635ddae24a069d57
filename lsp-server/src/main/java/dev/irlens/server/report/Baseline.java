package dev.irlens.server.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimaps;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.source.Extract;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
          note(whole, "The baseline has no file " + now.path() + ", so nothing is compared."));
    }
    var rows = now.rows();
    var found = new ArrayList<Diagnostic>();
    var lost = new LinkedHashSet<String>();
    var figures = LinkedListMultimap.<String, Counterparts.Row<Resources>>create();
    var frames = LinkedListMultimap.<String, Counterparts.Row<Frame>>create();
    for (var results : now.report().runs()) {
      var run = results.run().id();
      for (var each : results.resources()) {
        var json = rows.resources(each, results.run());
        figures.put(subject(json), new Counterparts.Row<>(run, json, each));
      }
      for (var each : results.frames()) {
        var json = JsonReport.object().put("size", each.size());
        frames.put("frame of @" + each.function().plain(), new Counterparts.Row<>(run, json, each));
      }
    }

    Multimaps.index(before.path("resources"), Baseline::subject)
        .asMap()
        .forEach(
            (subject, old) -> {
              if (!figures.containsKey(subject)) {
                lost.add(subject);
              }
              Counterparts.of(figures.get(subject), old)
                  .forEach((row, olds) -> found.addAll(worsened(row, olds, whole)));
            });
    Multimaps.index(before.path("frames"), old -> "frame of @" + old.path("function").asText())
        .asMap()
        .forEach(
            (subject, old) -> {
              if (!frames.containsKey(subject)) {
                lost.add(subject);
              }
              var said = new HashSet<String>();
              Counterparts.of(frames.get(subject), old)
                  .forEach(
                      (row, olds) ->
                          grown(row, olds, whole)
                              .filter(each -> said.add(each.message()))
                              .ifPresent(found::add));
            });
    if (!lost.isEmpty()) {
      found.add(
          note(
              whole,
              "This run has nothing to compare with the baseline's "
                  + lost.iterator().next()
                  + (lost.size() == 1 ? "" : " and " + (lost.size() - 1) + " more")
                  + ". Use the same targets, flags and stage."));
    }
    return found.stream().map(now.report().names()::in).toList();
  }

  /** The figures that are worse than in each of the old rows. */
  private static List<Diagnostic> worsened(
      Counterparts.Row<Resources> row, List<JsonNode> olds, Extract whole) {
    var resources = row.value();
    var found = new ArrayList<Diagnostic>();
    resources
        .figures()
        .forEach(
            (figure, value) -> {
              var key = figure.key();
              if (olds.stream()
                  .allMatch(
                      old -> old.has(key) && figure.worsened(old.path(key).asLong(), value))) {
                var values =
                    olds.stream().mapToLong(old -> old.path(key).asLong()).summaryStatistics();
                long worst = figure.cost() == Figure.Cost.GAIN ? values.getMin() : values.getMax();
                var before = worst + (values.getMin() == values.getMax() ? "" : " or better");
                var message =
                    "%s of @%s on %s went from %s to %d."
                        .formatted(key, resources.symbol(), resources.label(), before, value);
                var place = whole.spanOf(resources.function());
                found.add(
                    Diagnostic.error(Code.REGRESSION, place, message)
                        .withTarget(resources.target())
                        .withRun(row.run()));
              }
            });
    return found;
  }

  private static Optional<Diagnostic> grown(
      Counterparts.Row<Frame> row, List<JsonNode> olds, Extract whole) {
    var frame = row.value();
    long size = olds.stream().mapToLong(old -> old.path("size").asLong()).max().orElseThrow();
    if (frame.size() <= size) {
      return Optional.empty();
    }
    var message =
        "The frame of %s grew from %d to %d bytes.".formatted(frame.function(), size, frame.size());
    return Optional.of(
        Diagnostic.error(Code.REGRESSION, whole.spanOf(frame.function()), message)
            .withRun(row.run()));
  }

  private static String subject(JsonNode row) {
    return "figures of @%s on %s %s"
        .formatted(
            row.path("function").asText(), row.path("target").asText(), row.path("flags").asText())
        .strip();
  }

  private static Diagnostic note(Extract whole, String message) {
    return Diagnostic.of(Code.REGRESSION, Severity.INFORMATION, whole.spanOf(null), message);
  }

  private static Path key(String path) {
    return Path.of(path.replace('\\', '/').replace("<stdin>", "-")).toAbsolutePath().normalize();
  }
}
