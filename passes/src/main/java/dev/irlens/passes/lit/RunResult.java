package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Span;
import java.util.List;
import java.util.Locale;

/**
 * What came of one RUN line.
 *
 * @param reason why it failed or was skipped
 * @param output what its tools printed, and what FileCheck was given
 * @param checked its runs of FileCheck. One is missing where a command before it failed.
 */
public record RunResult(
    Span span, Status status, String reason, String output, List<Checked> checked) {
  RunResult(Span span, Status status, String reason, String output) {
    this(span, status, reason, output, List.of());
  }

  /** The verdict. One that the test expects to fail passes. */
  public enum Status {
    PASS,
    FAIL,
    SKIPPED;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** With those of a test's runs of FileCheck that are this line's. */
  RunResult among(List<Checked> all) {
    var own = all.stream().filter(call -> call.line().equals(span)).toList();
    return new RunResult(span, status, reason, output, own);
  }

  public static List<RunResult> skipAll(Script script, String reason) {
    return script.lines().stream()
        .map(line -> new RunResult(line.span(), Status.SKIPPED, reason, ""))
        .toList();
  }
}
