package dev.irlens.server.query;

import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.log.LoggedFailure;
import dev.irlens.passes.log.Symptom;
import dev.irlens.passes.tool.Toolchain;
import java.util.Locale;

/**
 * Whether a failure of a log happens here. Only the RUN lines of the local test run, never the
 * log's commands.
 */
public record Reproduction(Verdict verdict, String text) {
  public enum Verdict {
    SAME,
    OTHER_FAILURE,
    PASSES,
    NOT_RUN;

    public String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** The queries are about the local test. */
  public static Reproduction of(Queries queries, LoggedFailure failure) {
    if (!queries.request().trust().granted()) {
      return notRun("RUN lines run only in a trusted workspace, or with --trust");
    } else if (queries.request().plan().script().lines().isEmpty()) {
      return notRun("the test here has no RUN line that irlens reads");
    }
    var run = TestRun.of(queries);
    var text = queries.snapshot().text();
    var line = failure.runLine();
    var results =
        run.lines().stream()
            .filter(
                each ->
                    line == null
                        || (text.position(each.span().start()).line() < line
                            && line <= text.position(each.span().end()).line() + 1))
            .toList();
    if (results.isEmpty()) {
      return notRun(
          "line "
              + line
              + " of the test here is no RUN line, so it is another version of the test");
    }
    var failed =
        results.stream().filter(each -> each.status() == RunResult.Status.FAIL).findFirst();
    var skipped =
        results.stream().filter(each -> each.status() == RunResult.Status.SKIPPED).findFirst();
    if (failed.isPresent()) {
      return compared(failure.symptom(), failed.get(), run.toolchain());
    } else if (skipped.isPresent()) {
      return notRun(skipped.get().reason());
    }
    var subject = line == null ? "The test" : "The RUN line";
    return new Reproduction(
        Verdict.PASSES,
        subject
            + " passes with "
            + run.toolchain()
            + "."
            + caveat(failure.symptom(), run.toolchain()));
  }

  private static Reproduction compared(Symptom logged, RunResult result, Toolchain toolchain) {
    boolean passesUnexpectedly =
        logged.kind() == Symptom.Kind.UNEXPECTED_PASS && result.reason().contains("XFAIL");
    var here = Symptom.in(result.output());
    boolean succeedsToo = logged.kind() == Symptom.Kind.NO_FAILURE && here.kind() == null;
    if (passesUnexpectedly || succeedsToo || logged.resembles(here)) {
      return new Reproduction(
          Verdict.SAME, "It fails in the same way with " + toolchain + ": " + result.reason());
    }
    var how =
        logged.kind() == null
            ? "It fails with %s too, though the log does not say if for this reason: "
            : "It fails with %s, but in another way: ";
    return new Reproduction(Verdict.OTHER_FAILURE, how.formatted(toolchain) + result.reason());
  }

  /** Why a pass here may say nothing of the builder's fault. */
  private static String caveat(Symptom logged, Toolchain toolchain) {
    if (logged.kind() == Symptom.Kind.MACHINE_VERIFIER) {
      return " A builder with expensive checks verifies after each pass, as -verify-machineinstrs does.";
    }
    boolean asserts = String.valueOf(logged.message()).matches("(?s)(assertion|UNREACHABLE) .*");
    return asserts && !toolchain.hasAssertions()
        ? " That has no assertions, so it would not notice this one."
        : "";
  }

  public static Reproduction notRun(String reason) {
    return new Reproduction(
        Verdict.NOT_RUN, "It was not tried, as " + reason.replaceFirst("\\.$", "") + ".");
  }
}
