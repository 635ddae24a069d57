package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Span;
import java.util.List;
import java.util.Locale;

/**
 * What came of one RUN line.
 *
 * @param reason why it failed or was skipped
 * @param output what its tools printed, and what FileCheck was given
 */
public record RunResult(Span span, Status status, String reason, String output) {
  /** The verdict. One that the test expects to fail passes. */
  public enum Status {
    PASS,
    FAIL,
    SKIPPED;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static List<RunResult> skipAll(Script script, String reason) {
    return script.lines().stream()
        .map(line -> new RunResult(line.span(), Status.SKIPPED, reason, ""))
        .toList();
  }
}
