package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Strips the corpus's tests of their checks, writes new ones, and asks the real lit about them. */
class CorpusChecksTest {
  private static final int WANTED = Integer.getInteger("irlens.checkedTests", 16);
  private static final String TOOLS = "/usr/lib/llvm-22/bin";
  private static final Pattern PLAIN_RUN =
      Pattern.compile("; *RUN: *((?:opt|llc) [^|;&>\\\\]*)\\| *FileCheck [^|;&\\\\]*");

  /** The smallest changes come first, as they are the hardest to notice. */
  private static final List<Map.Entry<String, String>> CHANGES =
      List.of(
          Map.entry("(?m)^(\\s+%\\S+ = (?:add|sub|mul|and|or|xor|icmp) .*, \\d+)$", "$1" + 0),
          Map.entry("(?m)^(\\s+%\\S+ = f?)(?:add|sub)( .*)$", "$1mul$2"),
          Map.entry("(?m)^(\\s+store )(?!volatile|atomic)", "$1volatile "),
          Map.entry("(?m)^(\\s+ret )", "  store volatile i8 7, ptr inttoptr (i16 64 to ptr)\n$1"));

  @TempDir Path folder;

  @Test
  void ownChecksPassAndNoticeAChange() {
    Needs.tool("opt-22");
    var candidates =
        new ArrayList<>(Corpus.all().stream().filter(CorpusChecksTest::isPlainTest).toList());
    Collections.shuffle(candidates, new Random(1));
    var tests = new ArrayList<Path>();
    var changes = new LinkedHashMap<Path, Map.Entry<String, String>>();
    for (var entry : candidates) {
      var bare = stripped(entry.text());
      var change =
          tests.size() < WANTED
              ? changeThatShows(bare)
              : Optional.<Map.Entry<String, String>>empty();
      if (change.isPresent()) {
        var test = Run.write(folder.resolve(tests.size() + "-" + entry.file().getFileName()), bare);
        tests.add(test);
        changes.put(test, change.get());
      }
    }
    assertThat(tests).hasSize(WANTED);

    var run =
        Run.irlens(
            "update-checks", "--trust", "--llvm", "22", "--write", "--format", "json", tests);
    var refused = new ArrayList<Path>();
    var partial = new ArrayList<Path>();
    for (var file : run.json().path("files")) {
      var path = Path.of(file.path("path").asText());
      if (file.has("error")) {
        refused.add(path);
      } else if (file.path("notes").toString().contains("only their common lines")) {
        partial.add(path);
      }
    }
    tests.removeAll(refused);
    var failing = withVerdict(tests, "FAIL");
    for (var test : tests) {
      Run.write(test, changed(Run.read(test), changes.get(test)));
    }
    var blind = withVerdict(tests, "PASS");

    System.out.printf(
        "%d tests: %d refused, %d failing, %d partial, %d blind to a change%n",
        WANTED, refused.size(), failing.size(), partial.size(), blind.size());
    run.err()
        .lines()
        .filter(line -> !line.matches(".*(updated by irlens|of its own\\.)"))
        .forEach(System.out::println);
    assertThat(failing).isEmpty();
    // A pass may rename or delete every function, and a printer may name none.
    assertThat(refused.size()).isLessThanOrEqualTo(WANTED / 20);
    // No check can tell what differs between RUN lines that have only one prefix.
    assertThat(blind).allMatch(partial::contains, "is said to be checked only in part");
  }

  private List<Path> withVerdict(List<Path> tests, String code) {
    var verdicts = PlainLit.run(folder, tests, TOOLS, List.of());
    assertThat(verdicts.values())
        .hasSameSizeAs(tests)
        .allMatch(each -> each.code().matches("PASS|FAIL"));
    return tests.stream().filter(test -> verdicts.get(test).code().equals(code)).toList();
  }

  /** Each RUN line gives the code that a tool prints to FileCheck, and needs no other file. */
  private static boolean isPlainTest(Corpus entry) {
    var text = entry.text();
    var runLines = text.lines().filter(line -> line.contains("RUN:")).toList();
    return entry.valid("22")
        && text.length() < 40_000
        && !runLines.isEmpty()
        && runLines.stream()
            .allMatch(
                line ->
                    PLAIN_RUN.matcher(line).matches()
                        && !line.matches(".*(%[^s]|implicit-check-not).*"));
  }

  private static String stripped(String text) {
    return text.lines()
        .map(line -> line.contains("RUN:") ? line : line.replaceFirst("^\\s*;.*|\\s;[^\"]*$", ""))
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private static Optional<Map.Entry<String, String>> changeThatShows(String test) {
    var before = output(test);
    if (before.isEmpty()) {
      return Optional.empty();
    }
    for (var change : CHANGES) {
      var other = changed(test, change);
      if (!other.equals(test)
          && output(other).filter(after -> !after.equals(before.get())).isPresent()) {
        return Optional.of(change);
      }
    }
    return Optional.empty();
  }

  private static String changed(String test, Map.Entry<String, String> change) {
    return test.replaceFirst(change.getKey(), change.getValue());
  }

  /** What the plain tools print; nothing if one fails. */
  private static Optional<String> output(String test) {
    var all = new StringBuilder();
    for (var line : PLAIN_RUN.matcher(test).results().toList()) {
      var command = TOOLS + "/" + line.group(1).replaceAll("<? *%s", "");
      var run = Run.of(new ProcessBuilder("sh", "-c", command), test);
      if (run.status() != 0) {
        return Optional.empty();
      }
      all.append(run.out());
    }
    return Optional.of(all.toString());
  }
}
