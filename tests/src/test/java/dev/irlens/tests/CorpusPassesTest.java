package dev.irlens.tests;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The passes of the corpus's functions, against what plain {@code opt} prints. */
class CorpusPassesTest {
  private static final int FUNCTIONS = 120;
  private static final int FUNCTIONS_WITH_HISTORIES = 60;
  private static final int LONGEST_FILE = 60_000;
  private static final Pattern DEFINE =
      Pattern.compile("(?m)^define (internal )?[^@\\n]*@([\\w.]+)\\(");
  private static final Pattern DUMP =
      Pattern.compile(
          "(?m)^\\*\\*\\* IR (?:Dump|Deleted) After (\\S+) on .*(?<!no change|filtered out) \\*\\*\\*$");
  private static final Pattern INVALIDATED =
      Pattern.compile("(?m)^\\*\\*\\* IR Pass (\\S+) invalidated");
  private static final Pattern INSTRUCTION =
      Pattern.compile("\\s+(?:%\\S+ = )?(?:(?:tail|musttail|notail) )?([a-z_]+)\\b(.*)");

  private record Subject(Corpus entry, String function, boolean internal) {}

  @Test
  void theListIsWhatPrintChangedGivesAndEndsInTheOutput() {
    var subjects = subjects(FUNCTIONS);
    int silent = 0;
    try (var editor = editor()) {
      for (var subject : subjects) {
        var buffer = editor.open(subject.entry.text().replace("RUN:", "OFF:"));
        var passes =
            Run.with(
                buffer.command("passes", "function", subject.function), "passes", "tool", "opt");
        var log =
            opt(
                    subject,
                    "-print-changed",
                    "-filter-print-funcs=" + subject.function,
                    "-disable-output")
                .err();
        var expected = DUMP.matcher(log).results().map(dump -> dump.group(1)).toList();
        var output = definition(opt(subject, "-S").out(), subject.function);

        // Plain opt has no dump for a pass that deletes its loop, or the function, or works on a
        // callee.
        var undumped =
            INVALIDATED.matcher(log).results().map(each -> each.group(1)).collect(toSet());
        var listed = new ArrayList<String>();
        for (var pass : passes) {
          var name = pass.path("pass").asText();
          boolean isNext =
              listed.size() < expected.size() && expected.get(listed.size()).equals(name);
          boolean isSilent =
              undumped.containsAll(List.of(name.split(", ")))
                  || name.matches("A pass on another function|ArgumentPromotionPass")
                  || pass.path("after").asText().contains("has been deleted");
          if (isNext || !isSilent) {
            listed.add(name);
          } else {
            assertThat(pass.path("after")).isNotEqualTo(pass.path("before"));
            silent++;
          }
        }
        assertThat(listed).as("%s", subject).isEqualTo(expected);
        if (!passes.isEmpty()) {
          assertThat(passes.get(passes.size() - 1).path("after").asText())
              .as("%s", subject)
              .isEqualTo(output);
        }
        buffer.close();
      }
    }
    System.out.printf(
        "Pass lists: %d functions, %d of them internal; %d steps for which opt prints no dump%n",
        subjects.size(), subjects.stream().filter(Subject::internal).count(), silent);
    assertThat(subjects).anyMatch(Subject::internal);
  }

  /** The oracle is LLVM's own debugify, which gives the n-th instruction of the module line n. */
  @Test
  void whatIsSaidToSurviveIsInTheOutput() {
    int asked = 0;
    int surviving = 0;
    int missed = 0;
    var subjects = subjects(FUNCTIONS_WITH_HISTORIES);
    var wrong = new ArrayList<String>();
    try (var editor = editor()) {
      for (var subject : subjects) {
        var text =
            Run.of("opt-22", "-S", "-strip-debug", "-passes=instnamer", subject.entry.file())
                .ok()
                .out();
        var located =
            pipe(text, "-passes=debugify", "-debugify-level=locations", "-print-inst-debug-locs");
        var output = pipe(located, "-passes=default<O2>", "-print-inst-debug-locs");
        var buffer = editor.open(text);
        var own = definition(text, subject.function).lines().toList();
        var twins = definition(located, subject.function).lines().toList();
        int first = (int) text.substring(0, text.indexOf(own.get(0))).lines().count();
        for (int i = 1; i < own.size(); i++) {
          var instruction = INSTRUCTION.matcher(own.get(i));
          var location = Pattern.compile(" ; \\S+:\\d+:1").matcher(twins.get(i));
          if (!instruction.matches() || !location.find() || own.get(i).startsWith("   ")) {
            continue;
          }
          var history =
              buffer.command("passHistory", "position", Map.of("line", first + i, "character", 2));
          boolean said = history.path("survives").asBoolean();
          boolean there = has(output, instruction.group(1), location.group(), own.get(i));
          asked++;
          surviving += said ? 1 : 0;
          missed += there && !said ? 1 : 0;
          var itself = own.get(i).replaceFirst(", !.*| #\\d+$", "") + ", !dbg";
          boolean untouched =
              own.get(i).contains(" = ") && definition(output, subject.function).contains(itself);
          if (said ? !there : untouched) {
            wrong.add(subject + ": " + own.get(i) + ": " + history.path("text").asText());
          }
        }
        buffer.close();
      }
    }
    System.out.printf(
        "Histories: %d instructions of %d functions; %d are said to survive, and %d more have a namesake%n",
        asked, subjects.size(), surviving, missed);
    assertThat(wrong).isEmpty();
    assertThat(missed).isLessThan(surviving / 5);
  }

  /** By its line or, as hoisting drops that, by its name. */
  private static boolean has(String output, String opcode, String location, String original) {
    var name = original.contains(" = ") ? original.substring(0, original.indexOf(" = ")) : null;
    for (var line : output.lines().toList()) {
      var instruction = INSTRUCTION.matcher(line);
      boolean unlocated = !line.matches(".* ; \\S+:[1-9]\\d*:1.*");
      boolean same =
          line.contains(location)
              || (name == null ? unlocated : line.matches(Pattern.quote(name) + "[\\w.]* = .*"));
      if (same && instruction.matches() && instruction.group(1).equals(opcode)) {
        return true;
      }
    }
    return false;
  }

  /** A third are internal. CI takes a part of them. */
  private static List<Subject> subjects(int count) {
    Needs.tool("opt-22");
    var all = new ArrayList<Subject>();
    for (var entry : Corpus.all()) {
      var text = entry.valid("22") && !entry.mayBeATemplate() ? entry.text() : "";
      if (text.length() < LONGEST_FILE
          && text.contains("target triple = \"x86_64")
          && !text.contains("@llvm.coro")) {
        DEFINE
            .matcher(text)
            .results()
            .forEach(found -> all.add(new Subject(entry, found.group(2), found.group(1) != null)));
      }
    }
    Collections.shuffle(all, new Random(19));
    int wanted = Math.max(3, count / Corpus.stride());
    Predicate<Subject> compiles =
        subject -> Run.of("opt-22", "-O2", "-disable-output", subject.entry.file()).status() == 0;
    return Stream.concat(
            all.stream().filter(Subject::internal).filter(compiles).limit(wanted / 3),
            all.stream()
                .filter(subject -> !subject.internal)
                .filter(compiles)
                .limit(wanted - wanted / 3))
        .toList();
  }

  private static Editor editor() {
    return new Editor(Map.of("llvm", "22"));
  }

  private static Run opt(Subject subject, Object... flags) {
    return Run.of("opt-22", "-passes=default<O2>", flags, subject.entry.file()).ok();
  }

  private static String pipe(String text, Object... flags) {
    return Run.of(new ProcessBuilder(Run.words("opt-22", "-S", flags)), text).ok().out();
  }

  private static String definition(String module, String function) {
    var found =
        Pattern.compile("(?ms)^define [^\\n]*@" + Pattern.quote(function) + "\\(.*?^}\\n")
            .matcher(module);
    return found.find() ? found.group() : "; The function has been deleted.\n";
  }
}
