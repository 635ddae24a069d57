package dev.irlens.passes.log;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The failures in a log of lit, of a buildbot or of a crash. The log is read once and not held.
 *
 * @param leftOut how many more it has
 */
public record Triage(List<LoggedFailure> failures, int leftOut) {
  public static final int MOST_FAILURES = 1000;

  /** In characters. The rest of a line is not read. */
  private static final int LONGEST_LINE = 16_000;

  private static final int DEEPEST_QUOTE = 20;
  private static final Pattern COLOUR = Pattern.compile("\\x1B\\[[\\d;]*+[A-Za-z]");

  /** Mail quotes a line, and a CI service gives it a time. */
  private static final Pattern PREFIX =
      Pattern.compile("(?:> ?){1," + DEEPEST_QUOTE + "}+|\\[?\\d{4}-\\d\\d-\\d\\dT[\\d:.]++Z]? ?");

  private static final Pattern HEADING =
      Pattern.compile("\\*{4,}+ TEST '(.+?) :: (.+)' FAILED \\*+");
  private static final Pattern RESULT =
      Pattern.compile(
          "(FAIL|XPASS|TIMEOUT|UNRESOLVED|PASS|XFAIL|FLAKYPASS|UNSUPPORTED): (.+?) :: (.+?)(?: \\(\\d+ of \\d+\\))?");
  private static final Pattern SUMMARY =
      Pattern.compile(
          "(Failed|Failing|Timed Out|Unresolved|Unexpectedly Passed|Unexpected Passing) Tests \\(\\d+\\):");
  private static final Pattern LISTED = Pattern.compile(" +(.+?) :: (.+)");
  private static final Pattern END_OF_EXCERPT =
      Pattern.compile("```|Step \\d+ \\(.*\\) failure: .*");
  private static final String END_OF_TEST = "*".repeat(20);

  public static Triage of(Reader log) throws IOException {
    var reading = new Reading();
    var buffer = new char[1 << 16];
    var line = new StringBuilder();
    boolean afterReturn = false;
    for (int count = log.read(buffer); count >= 0; count = log.read(buffer)) {
      for (int i = 0; i < count; i++) {
        boolean endsPair = afterReturn && buffer[i] == '\n';
        afterReturn = buffer[i] == '\r';
        if (afterReturn || (buffer[i] == '\n' && !endsPair)) {
          reading.read(plain(line.toString()));
          line.setLength(0);
        } else if (!endsPair && line.length() < LONGEST_LINE) {
          line.append(buffer[i] == '\u00A0' ? ' ' : buffer[i]);
        }
      }
    }
    reading.read(plain(line.toString()));
    return reading.end();
  }

  private static String plain(String line) {
    var text =
        line.indexOf('\u001B') < 0
            ? line.stripTrailing()
            : COLOUR.matcher(line).replaceAll("").stripTrailing();

    var prefix = PREFIX.matcher(text);
    int start = 0;
    for (int layer = 0; layer < 2 && prefix.region(start, text.length()).lookingAt(); layer++) {
      start = prefix.end();
    }
    return text.substring(start);
  }

  private static final class Reading {
    private final Set<LoggedFailure> reported = new LinkedHashSet<>();

    /** The tests that a line of results or the summary names. */
    private final Map<List<String>, LoggedFailure> named = new LinkedHashMap<>();

    private TestLog current = new TestLog(null, null);
    private @Nullable String summary;
    private boolean afterPass;

    /** With -a lit also shows the tests that pass, some of them by crashing. */
    private boolean inPassingTest;

    private int leftOut;

    void read(String line) {
      var found = new LogLine(line);
      boolean followsPass = afterPass;
      afterPass = false;
      if (line.startsWith("****") && found.matches(HEADING)) {
        close(false);
        current = new TestLog(found.group(1), found.group(2).replace('\\', '/'));
      } else if (line.equals(END_OF_TEST)) {
        close(true);
      } else if (END_OF_EXCERPT.matcher(line).matches()) {
        close(false);
      } else if (line.contains(" :: ") && found.matches(RESULT)) {
        close(false);
        afterPass = !found.group(1).matches("FAIL|TIMEOUT|UNRESOLVED");
        if (!afterPass || found.group(1).equals("XPASS")) {
          name(found.group(2), found.group(3), found.group(1));
        }
      } else if (line.endsWith("):") && found.matches(SUMMARY)) {
        summary = found.group(1);
      } else if (summary != null && found.matches(LISTED)) {
        name(found.group(1), found.group(2), summary);
      } else {
        summary = null;
        inPassingTest |= followsPass && (line.startsWith("Exit Code:") || line.equals("Script:"));
        if (current.isOverAt(line)) {
          close(false);
        }
        current.read(line);
      }
    }

    private void close(boolean complete) {
      if (current.isNamed() || (current.showsFailure() && !inPassingTest)) {
        if (reported.size() < MOST_FAILURES) {
          reported.add(current.failure(complete));
        } else {
          leftOut++;
        }
      }
      current = new TestLog(null, null);
      inPassingTest = false;
    }

    private void name(String suite, String test, String result) {
      var kind =
          result.equals("XPASS") || result.startsWith("Unexpected")
              ? Symptom.Kind.UNEXPECTED_PASS
              : result.matches("TIMEOUT|Timed Out") ? Symptom.Kind.TIMEOUT : null;
      var path = test.replace('\\', '/');
      if (named.size() < 100 * MOST_FAILURES) {
        named.putIfAbsent(
            List.of(suite, path),
            new LoggedFailure(
                suite, path, null, null, null, null, Symptom.of(kind, null, null), false));
      }
    }

    /** A buildbot quotes a test once for each step, and cuts each quotation elsewhere. */
    Triage end() {
      close(false);
      var whole =
          reported.stream()
              .filter(each -> !each.cutShort())
              .map(LoggedFailure::test)
              .collect(toSet());
      var all = new ArrayList<LoggedFailure>();
      for (var failure : reported) {
        var listed =
            failure.suite() == null || failure.test() == null
                ? null
                : named.remove(List.of(failure.suite(), failure.test()));
        if (listed != null && listed.symptom().kind() == Symptom.Kind.UNEXPECTED_PASS) {
          all.add(listed);
        } else if (!failure.cutShort()
            || failure.test() == null
            || !whole.contains(failure.test())) {
          all.add(failure);
        }
      }
      // Those whose reports were left out are named too.
      var told = all.stream().map(LoggedFailure::test).collect(toSet());
      var onlyNamed = named.values().stream().filter(each -> !told.contains(each.test())).toList();
      int more = Math.max(leftOut, onlyNamed.size() + all.size() - MOST_FAILURES);
      all.addAll(onlyNamed);
      return new Triage(List.copyOf(all.subList(0, Math.min(all.size(), MOST_FAILURES))), more);
    }
  }
}
