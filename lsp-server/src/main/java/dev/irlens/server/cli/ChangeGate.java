package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.server.settings.SettingsException;
import java.util.Arrays;
import java.util.List;

/** What {@code --fail-on} makes a comparison fail for. */
record ChangeGate(List<String> failOn) {
  private static final List<String> REGRESSION = List.of("regression", "warning");
  private static final List<String> ANY_CHANGE = List.of("change", "information", "hint");

  ChangeGate {
    var figures = Arrays.stream(Figure.values()).map(Figure::key).toList();
    for (var what : failOn) {
      if (!what.equals("error")
          && !REGRESSION.contains(what)
          && !ANY_CHANGE.contains(what)
          && !figures.contains(what)) {
        throw new SettingsException(
            "--fail-on takes error, regression, change, or one of "
                + String.join(", ", figures)
                + "; not "
                + what
                + ".");
      }
    }
  }

  /** A side that fails by itself has lost every figure, so that counts whatever is asked. */
  boolean fails(JsonNode file) {
    return file.path("changes").valueStream().anyMatch(this::counts)
        || file.path("uncompared")
            .valueStream()
            .anyMatch(
                gap -> gap.path("error").asBoolean() && gap.path("side").asText().equals("value"));
  }

  private boolean counts(JsonNode change) {
    var figure =
        Arrays.stream(Figure.values())
            .filter(each -> each.key().equals(change.path("figure").asText()))
            .findFirst()
            .orElseThrow();
    return failOn.stream().anyMatch(ANY_CHANGE::contains)
        || (change.path("worse").asBoolean() && failOn.stream().anyMatch(REGRESSION::contains))
        || (failOn.contains(figure.key())
            && figure.prefers(change.path("base").asLong(), change.path("value").asLong()));
  }
}
