package dev.irlens.passes.failure;

import dev.irlens.model.diagnostic.CallStack;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.passes.tool.Outcome;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what LLVM's tools print as they die, on Linux, macOS and Windows. */
final class FailureReader {
  static final int MOST_FRAMES = 3;
  private static final int LONGEST_REASON = 400;

  /** A crash report is at the end, after dumps of any length. */
  private static final int TAIL = 200_000;

  private static final List<Pattern> ASSERTIONS =
      Stream.of(
              "(?m)^(?:\\S+: )?(?<file>\\S+):(?<line>\\d+): .*Assertion [`'](?<text>.*)' failed\\.",
              "(?m)^Assertion failed: \\((?<text>.*)\\), function .*, file (?<file>.*), line (?<line>\\d+)",
              "(?m)^Assertion failed: (?<text>.*), file (?<file>.*), line (?<line>\\d+)")
          .map(Pattern::compile)
          .toList();

  private static final Pattern UNREACHABLE =
      Pattern.compile("(?m)(?:^(.*)\\R)?^UNREACHABLE executed(?: at (?<file>.*):(?<line>\\d+))?!");
  private static final Pattern FATAL = Pattern.compile("(?m)^LLVM ERROR: (.*)");
  private static final Pattern BROKEN =
      Pattern.compile("Broken (?:module|function) found(?: after pass \"([^\"]*)\")?");
  private static final Pattern ERROR =
      Pattern.compile("(?m)^.*?\\berror: (?:error: )?(?:<unknown>:0:0: )?(.*)");
  private static final Pattern USAGE =
      Pattern.compile(
          "(?im)^\\S.*?: (?:error: )?((?:unknown (?:\\w+ )?pass|invalid (?:use of|pipeline)|invalid .*(?:pass parameter|optimization level)|Unknown command line argument|for the -.* option|Could not load library|Failed to load passes|unable to get target|No available targets|invalid target).*)");
  private static final Pattern EXCEPTION = Pattern.compile("Exception Code: (\\w+)");
  private static final Pattern RUNNING =
      Pattern.compile(
          "(?m)^\\d+\\.\\s+Running pass ([\"'])(.*)\\1 on (\\w+) [\"']@?(.*)[\"']\\.?\\r?$");
  private static final Pattern SYMBOL =
      Pattern.compile(
          "(?m)While splitting coroutine @\"?([^\"\\r\\n]+)|^In function: (.+)|^- function: +(.+)|in function '?([^\\s':]+)");
  private static final Pattern FRAME =
      Pattern.compile(
          "(?m)^ ?#?\\d+ +(?:\\S+ +)?0x\\p{XDigit}+ +((?:\\(anonymous namespace\\)|[^(\\s])[^\\r\\n]*)");
  static final Pattern HANDLER_FRAME =
      Pattern.compile(
          "llvm::sys::|SignalHandler|HandleAbort|report_fatal_error|reportFatal|llvm_unreachable|^(?:_+\\w+|gsignal|raise|abort|pthread_kill|err|main|optMain|JVM_\\w+|Java_\\w+|LLVMRunPasses)$|PassManager|PassModel|PassAdaptor|runPassPipeline|RepeatedPass|WrapperPass");
  private static final Pattern ADDRESS = Pattern.compile("(?m)^\"?(.+?)\"? 0x(\\p{XDigit}{1,16})$");
  private static final Pattern PASS_FRAME = Pattern.compile("(\\w+Pass)::run$");
  private static final Map<Integer, String> SIGNALS =
      Map.of(4, "SIGILL", 5, "SIGTRAP", 6, "SIGABRT", 8, "SIGFPE", 11, "SIGSEGV");

  private final String log;
  private @Nullable String pass;
  private @Nullable String symbol;

  private FailureReader(String errors) {
    log = errors.substring(Math.max(0, errors.length() - TAIL));
    for (var running : RUNNING.matcher(log).results().toList()) {
      // Outer entries print whole pipelines, and a pass over a call graph has no entry of its own.
      pass =
          running.group(2).matches("[^(]*") && !running.group(2).endsWith("Pass Manager")
              ? running.group(2).replaceAll("<.*", "")
              : null;
      symbol = running.group(3).equals("function") ? running.group(4).replace("\"", "") : symbol;
    }
    SYMBOL
        .matcher(log)
        .results()
        .findFirst()
        .ifPresent(
            named ->
                symbol =
                    IntStream.rangeClosed(1, named.groupCount())
                        .mapToObj(named::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow()
                        .strip());
  }

  static Failure read(String tool, Outcome outcome) {
    var reader = new FailureReader(outcome.errors());
    return switch (outcome.ending()) {
      case TIMED_OUT -> reader.failure(Failure.Kind.TIMEOUT, tool, "time-out", outcome);
      case FLOODED ->
          reader.failure(Failure.Kind.LIMIT, tool, "it printed more than irlens keeps.", outcome);
      case OUT_OF_MEMORY ->
          reader.failure(Failure.Kind.LIMIT, tool, "it took more memory than a tool may.", outcome);
      case EXITED -> reader.exited(tool, outcome);
    };
  }

  private Failure exited(String tool, Outcome outcome) {
    var broken = BROKEN.matcher(log);
    var usage = USAGE.matcher(log);
    if (broken.find()) {
      pass = broken.group(1);
      return failure(Failure.Kind.BROKEN_IR, tool, log.lines().findFirst().orElse(""), outcome);
    } else if (usage.find()) {
      return failure(Failure.Kind.USAGE, tool, usage.group(1), outcome);
    }
    var crash =
        assertion()
            .or(this::unreachable)
            .or(() -> first(FATAL))
            .or(() -> first(EXCEPTION).map(code -> "exception " + code));
    if (crash.isPresent() || outcome.crashed()) {
      return failure(
          Failure.Kind.CRASH,
          tool,
          crash.orElse(SIGNALS.getOrDefault(outcome.status() - 128, Failure.UNKNOWN_SIGNAL)),
          outcome);
    }
    var reason = first(ERROR).or(() -> log.lines().filter(line -> !line.isBlank()).findFirst());
    return failure(
        Failure.Kind.ERROR, tool, reason.orElse("exit status " + outcome.status()), outcome);
  }

  private Optional<String> assertion() {
    return ASSERTIONS.stream()
        .map(pattern -> pattern.matcher(log))
        .filter(Matcher::find)
        .findFirst()
        .map(
            found ->
                "assertion "
                    + found.group("text")
                    + " failed at "
                    + fileName(found.group("file"))
                    + ":"
                    + found.group("line"));
  }

  private Optional<String> unreachable() {
    return UNREACHABLE
        .matcher(log)
        .results()
        .findFirst()
        .map(
            found ->
                "UNREACHABLE executed"
                    + (found.group(2) == null
                        ? ""
                        : " at " + fileName(found.group(2)) + ":" + found.group(3))
                    + (found.group(1) == null || found.group(1).isBlank()
                        ? ""
                        : " (" + found.group(1) + ")"));
  }

  private Optional<String> first(Pattern pattern) {
    return pattern.matcher(log).results().findFirst().map(found -> found.group(1));
  }

  private Failure failure(Failure.Kind kind, String tool, String reason, Outcome outcome) {
    var frames =
        FRAME
            .matcher(log)
            .results()
            .map(frame -> functionOf(frame.group(1)))
            .filter(name -> !HANDLER_FRAME.matcher(name).find())
            .distinct()
            .toList();
    if (pass == null && kind != Failure.Kind.BROKEN_IR) {
      pass =
          frames.stream()
              .map(PASS_FRAME::matcher)
              .filter(Matcher::find)
              .map(found -> found.group(1))
              .findFirst()
              .orElse(log.contains("While splitting coroutine") ? "coro-split" : null);
    }
    var line = reason.strip().replaceAll("0x\\p{XDigit}{9,}:? ?", "").strip();
    return new Failure(
        kind,
        tool,
        line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "..." : line,
        pass,
        symbol,
        kind == Failure.Kind.CRASH ? frames.stream().limit(MOST_FRAMES).toList() : List.of(),
        kind == Failure.Kind.CRASH ? stack(outcome) : CallStack.NONE,
        outcome.errors());
  }

  private CallStack stack(Outcome outcome) {
    var addresses =
        ADDRESS
            .matcher(outcome.stack())
            .results()
            .map(
                found ->
                    new CallStack.Address(
                        found.group(1), Long.parseUnsignedLong(found.group(2), 16)))
            .toList();
    // A build without debug information has no other line to link to.
    var stated =
        Stream.concat(ASSERTIONS.stream(), Stream.of(UNREACHABLE))
            .map(pattern -> pattern.matcher(log))
            .filter(found -> found.find() && found.group("file") != null)
            .filter(
                found ->
                    new File(found.group("file")).isAbsolute() && found.group("line").length() < 10)
            .limit(1)
            .map(
                found ->
                    new SourceLine(found.group("file"), Integer.parseInt(found.group("line")), 0))
            .map(place -> new CallStack.Link("The check that failed", place))
            .toList();
    return new CallStack(addresses, stated);
  }

  /** Drops the parameters, offset and file that follow a frame's function. */
  private static String functionOf(String frame) {
    return frame
        .replace("(anonymous namespace)::", "")
        .replaceAll("\\(.*| \\+ \\d+$| (?:/|\\./|[A-Za-z]:\\\\).*", "")
        .strip();
  }

  private static String fileName(String path) {
    return path.replaceAll(".*[/\\\\]", "");
  }
}
