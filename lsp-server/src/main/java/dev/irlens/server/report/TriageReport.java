package dev.irlens.server.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.log.LoggedFailure;
import java.nio.file.Path;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A failure of a log as text and as JSON. What the log does not say is left out of both. */
public record TriageReport(LoggedFailure failure, @Nullable Path file) {
  public ObjectNode json() {
    var symptom = failure.symptom();
    var json = JsonReport.object();
    json.put("suite", failure.suite())
        .put("test", failure.test())
        .put("runLine", failure.runLine())
        .put("kind", symptom.kind() == null ? null : symptom.kind().id())
        .put("tool", symptom.tool())
        .put("pass", symptom.pass())
        .put("function", symptom.function())
        .put("message", symptom.message())
        .put("detail", symptom.detail())
        .put("checkLine", symptom.checkLine())
        .put("command", failure.command())
        .put("exitCode", failure.exitCode())
        .put("file", file == null ? null : file.toString())
        .removeNulls();
    symptom.frames().forEach(frame -> json.withArray("frames").add(frame));
    return failure.cutShort() ? json.put("cutShort", true) : json;
  }

  /** The test and its RUN line. */
  public String title() {
    var test = requireNonNullElse(failure.test(), "Outside of any test");
    return failure.runLine() == null ? test : test + ", RUN line " + failure.runLine();
  }

  /** What happened, in one line. */
  public String summary() {
    var symptom = failure.symptom();
    var tool = requireNonNullElse(symptom.tool(), "A tool");
    var function = symptom.function() == null ? "" : " on @" + symptom.function();
    var pass = symptom.pass() == null ? "" : " in " + symptom.pass();
    var after = symptom.pass() == null ? "" : " after " + symptom.pass();
    var what =
        symptom.kind() == null
            ? requireNonNullElse(symptom.tool(), "It") + " failed, and the log does not say why"
            : switch (symptom.kind()) {
              case CRASH -> tool + " crashed" + pass + function;
              case MACHINE_VERIFIER ->
                  "The machine verifier"
                      + (symptom.tool() == null ? "" : " of " + tool)
                      + " failed"
                      + function
                      + after;
              case INVALID_IR -> tool + " found invalid IR" + after;
              case FILECHECK ->
                  "FileCheck failed"
                      + (symptom.checkLine() == null ? "" : " on line " + symptom.checkLine());
              case NO_FAILURE -> tool + " did not fail as the RUN line expects";
              case ERROR -> tool + " stopped" + function;
              case TIMEOUT -> "It took too long";
              case UNEXPECTED_PASS -> "It passes, but XFAIL expects it to fail";
            };
    return symptom.message() == null ? what + "." : what + ": " + symptom.message();
  }

  public String text() {
    var symptom = failure.symptom();
    var lines = new StringJoiner("\n  ", "", "\n").add(title()).add(summary());
    Optional.ofNullable(symptom.detail()).ifPresent(detail -> lines.add("  " + detail));
    symptom.frames().forEach(frame -> lines.add("  at " + frame));
    if (failure.cutShort()) {
      lines.add(
          symptom.message() == null
              ? "The log is cut short before it gives the reason."
              : "The log is cut short.");
    }
    Optional.ofNullable(failure.command()).ifPresent(command -> lines.add("Command: " + command));
    if (file != null) {
      lines.add("Here: " + file + (failure.runLine() == null ? "" : ":" + failure.runLine()));
    }
    return TextReport.printable(lines.toString());
  }
}
