package dev.irlens.passes.failure;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.CallStack;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a tool did not finish.
 *
 * @param reason one line: the assertion, the fatal error or the signal
 * @param symbol the function that LLVM was working on, without its sigil
 * @param frames the innermost stack frames below the crash handlers
 * @param log all that the tool printed
 */
public record Failure(
    Kind kind,
    String tool,
    String reason,
    @Nullable String pass,
    @Nullable String symbol,
    List<String> frames,
    CallStack stack,
    String log) {
  /** The reason of a crash of which nothing more is known. */
  public static final String UNKNOWN_SIGNAL = "a fatal signal";

  /** What each frame starts with in a message. */
  static final String FRAME_START = "\n  at ";

  /** The ways to fail. */
  public enum Kind {
    CRASH,
    BROKEN_IR,
    /** The tool reported an error in its input and stopped in good order. */
    ERROR,
    /** The tool refused its flags, whatever the input. */
    USAGE,
    TIMEOUT,
    LIMIT
  }

  public static Failure read(String tool, Outcome outcome) {
    return FailureReader.read(tool, outcome);
  }

  /** Whether both look like the same fault, wherever in memory or in the module it showed. */
  public boolean resembles(Failure other) {
    return kind == other.kind && signature().equals(other.signature());
  }

  public String signature() {
    return reason
        .replaceAll("0x\\p{XDigit}+|\\d+", "")
        .replaceAll("(Cannot select:[^=]*= \\S+|Broken \\w+ found).*", "$1");
  }

  /** One line on what failed. */
  public String summary() {
    var message = diagnostic(Code.PASS_CRASH, new Span(0, 0), null).message();
    return message.lines().findFirst().orElse(message);
  }

  /** The finding. A time-out, a limit or wrong usage has a code of its own. */
  public Diagnostic diagnostic(Code code, Span span, @Nullable Name function) {
    var who = pass == null ? tool : "The pass " + pass;
    var where = function == null ? "" : " on " + function;
    var message =
        switch (kind) {
          case CRASH -> who + " crashed" + where + ": " + reason;
          case BROKEN_IR ->
              who
                  + " left invalid IR"
                  + (function == null ? "" : " in " + function)
                  + ": "
                  + reason;
          case ERROR -> tool + " stopped" + where + ": " + reason;
          case USAGE ->
              tool
                  + " did not run: "
                  + reason
                  + (tool.equals("opt") && reason.matches("(?s).*\\bpass\\b.*")
                      ? ". Correct the pipeline, or use an LLVM that has the pass; opt -print-passes lists them."
                      : "");
          case TIMEOUT ->
              who
                  + " did not finish"
                  + where
                  + " within the time limit. Raise timeoutSeconds if it is only slow.";
          case LIMIT -> tool + " was stopped" + where + ": " + reason;
        };
    var own =
        kind == Kind.TIMEOUT
            ? Code.TIMEOUT
            : kind == Kind.LIMIT ? Code.LIMIT : kind == Kind.USAGE ? Code.TOOLCHAIN : code;
    return Diagnostic.error(
            own,
            span,
            message + frames.stream().map(frame -> FRAME_START + frame).collect(joining()))
        .withStack(stack);
  }
}
