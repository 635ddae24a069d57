package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the machine's trouble from a tool's answer. It is thrown, so that nothing takes it for a
 * fault of the input, searches for the function at fault, or remembers it.
 */
final class Trouble {
  private static final int TAIL = 20_000;
  private static final int SIGNALLED = 128;
  private static final int SIGKILL = 9;
  private static final int SIGXFSZ = 25;
  private static final Map<Integer, String> FROM_OUTSIDE =
      Map.of(1, "SIGHUP", 2, "SIGINT", 3, "SIGQUIT", SIGKILL, "SIGKILL", 15, "SIGTERM");

  /** A program that cannot run or is not found, and Windows's codes for a bad or missing DLL. */
  private static final Set<Integer> NOT_STARTED =
      Set.of(126, 127, 0xC000007B, 0xC0000135, 0xC0000139, 0xC0000142);

  /** Java's words for the same where no other program starts the tool. */
  private static final Pattern NO_PROGRAM = Pattern.compile("error=(?:2|5|8|13|86|193|216),");

  private static final Pattern LOADER =
      line("^dyld.*(?:not loaded|not found)|: version `[^']*' not found \\(required by");
  private static final Pattern DISK =
      line("No space left on device|Dis[kc] quota exceeded|not enough space on the disk");
  private static final Pattern FILE_SIZE = line(": File too large|File size limit exceeded");
  private static final Pattern DESCRIPTORS =
      line("Too many open files|shared object file: Error 2[34]");
  private static final Pattern THREADS = line("(?:thread|fork).*Resource temporarily unavailable");
  private static final Pattern MEMORY =
      line(
          "LLVM ERROR: out of memory|std::bad_alloc|Cannot allocate memory|failed to map segment"
              + "|Could not (?:reserve enough space|allocate)|insufficient memory");

  /** Some tools do not look whether a file has opened, and fail when they write to it. */
  private static final Pattern DENIED =
      line("Permission denied|Invalid cross-device link|output stream: Bad file descriptor");

  private Trouble() {}

  static void check(Launch launch, Outcome outcome) {
    var tool = launch.tool();
    long cpuSeconds = Limits.cpuSeconds(launch.limit());
    if (outcome.status() == Child.KILLED_FOR_CPU_TIME && cpuSeconds < launch.limit().toSeconds()) {
      throw new ToolException(
          tool + " reached the limit on CPU time that irlens was started under. Raise ulimit -t.");
    }
    if (outcome.succeeded() || outcome.ending() != Outcome.Ending.EXITED) {
      return;
    }
    int signal = outcome.status() - SIGNALLED;
    if (FROM_OUTSIDE.containsKey(signal)) {
      throw new ToolException(
          tool
              + " was ended from outside, by "
              + FROM_OUTSIDE.get(signal)
              + (signal == SIGKILL ? ", which the system also sends when memory runs out" : "")
              + ". That says nothing about the file: save it or run again.");
    }
    var log = tail(launch, outcome);
    if (signal == SIGXFSZ || find(FILE_SIZE, log) != null) {
      throw new ToolException(tool + " reached the limit on a file's size. Raise ulimit -f.");
    }
    blame(DISK, log, tool + " ran out of disk space. Free some, or set TMPDIR to another disk");
    blame(DESCRIPTORS, log, tool + " ran out of file descriptors. Raise ulimit -n");
    blame(THREADS, log, tool + " could not start a thread. Raise ulimit -u or -v");
    if (Limits.boundsMemory()) {
      blame(MEMORY, log, tool + " ran out of memory. Raise ulimit -v or -d");
    }
    var unloadable = find(LOADER, log);
    if (unloadable != null || NOT_STARTED.contains(outcome.status())) {
      var last = log.strip().lines().reduce((earlier, later) -> later);
      throw new BrokenTool(
          tool
              + " cannot run. Rebuild or install it again, or choose another toolchain: "
              + requireNonNullElse(unloadable, last.orElse("exit status " + outcome.status())));
    }
    var denied = launch.writes() == Writes.TEMPORARY_FOLDER ? find(DENIED, log) : null;
    if (denied != null) {
      throw new Refusal(tool + " was denied a file outside the temporary folder (" + denied + ")");
    }
  }

  static ToolException atStart(String tool, Throwable failure) {
    var cause = String.valueOf(Throwables.getRootCause(failure).getMessage());
    var message = "Cannot start " + tool + ": " + cause.replaceFirst("^error=\\d+, ", "") + ".";
    if (NO_PROGRAM.matcher(cause).find()) {
      return new BrokenTool(message);
    }
    return new ToolException(message + " See whether ulimit -n, -u or -v is too low.");
  }

  static boolean isShortage(String message) {
    return Stream.of(DISK, FILE_SIZE, DESCRIPTORS).anyMatch(each -> each.matcher(message).find());
  }

  /** A line with a caret below it is quoted from the input. */
  private static Pattern line(String phrase) {
    return Pattern.compile("(?m)^(?=.*(?:" + phrase + ")).*+(?!\\R[ \\t~]*\\^)");
  }

  private static void blame(Pattern pattern, String log, String message) {
    var line = find(pattern, log);
    if (line != null) {
      throw new ToolException(message + ": " + line);
    }
  }

  private static @Nullable String find(Pattern pattern, String log) {
    var found = pattern.matcher(log);
    while (found.find()) {
      // The verifier prints the instructions and metadata that it complains of.
      if (!found.group().matches("[\\s@%!].*|(?:define|declare) .*")) {
        return found.group().strip();
      }
    }
    return null;
  }

  /** A JVM that cannot start says so on standard output. */
  private static String tail(Launch launch, Outcome outcome) {
    var errors = outcome.errors();
    if (launch.mergeErrors() || (errors.isEmpty() && launch.program().size() > 1)) {
      var output = outcome.output();
      return new String(
          Arrays.copyOfRange(output, Math.max(0, output.length - TAIL), output.length), UTF_8);
    }
    return errors.substring(Math.max(0, errors.length() - TAIL));
  }
}
