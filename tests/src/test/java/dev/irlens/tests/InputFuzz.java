package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.check.Checks;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.fragment.Fragments;
import dev.irlens.passes.fragment.Repair;
import dev.irlens.passes.log.DumpLog;
import dev.irlens.passes.log.LocalTests;
import dev.irlens.passes.log.Triage;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.report.DumpReport;
import dev.irlens.server.report.TriageReport;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The seeds and targets of {@link Fuzz} for what is not a module. */
final class InputFuzz {
  private static final String LIT =
      """
      FAIL: LLVM :: a/b.ll (1 of 2)
      ******************** TEST 'LLVM :: a/b.ll' FAILED ********************
      Exit Code: -6
      Script:
      : 'RUN: at line 1';   /b/bin/opt -S /s/test/a/b.ll
      # RUN: at line 2
      'C:\\b\\bin\\llc.exe' < C:\\s\\test\\a\\b.ll -o /b/test/a/Output/b.ll.tmp | not FileCheck "/s/test/a/b.ll"
      # executed command: /b/bin/llc -O0
      # | # After Machine Sinking
      # | # Machine code for function f: IsSSA
      # | *** Bad machine code: Using an undefined physical register ***
      # | /s/test/a/b.ll:3:10: error: CHECK: expected string not found in input
      # error: command failed with exit status: 1
      ********************
      Failed Tests (1):
        LLVM :: a/b.ll
      """;

  private InputFuzz() {}

  static List<String> fragments() {
    var all = new ArrayList<String>();
    for (var module : Seeds.modules()) {
      var lines = module.lines().filter(line -> !line.startsWith(";")).toList();
      var middle =
          String.join(
              "\n", lines.subList(lines.size() / 3, Math.min(lines.size(), lines.size() / 3 + 40)));
      all.add(middle);
      all.add(
          "See:\n```\n" + middle.replaceAll("(?m)^", all.size() % 4 == 1 ? "> " : "+") + "\n```\n");
    }
    all.add(
        RepairTest.FUNCTION
            + "  %s = insertvalue %T { i8 0, %U poison }, ptr @a, 1, 0\n  ...\n3:\n  %p = phi i8 [ %x, %2 ]\n");
    return all.stream().filter(seed -> seed.length() > 100).toList();
  }

  static void repair(String text) {
    var snapshot = Snapshot.of(text);
    Fragments.fold(snapshot, Checks.run(snapshot));
    try {
      Checks.run(Snapshot.of(Repair.of(text).text()));
    } catch (ToolException refusal) {
      assertThat(refusal).hasMessageContaining("no LLVM IR");
    }
  }

  static List<String> failures() {
    return Stream.concat(Stream.of(LIT, LIT.replace("# | # ", "")), Seeds.logs().stream()).toList();
  }

  static void triage(String text) {
    try (var scratch = new Scratch()) {
      for (var failure : Triage.of(new StringReader(text)).failures()) {
        var report =
            new TriageReport(
                failure, new LocalTests(List.of(scratch.path())).find(failure).orElse(null));
        assertThat(report.file()).isNull();
        assertThat(report.text()).doesNotContain("\u001B");
        report.json();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> dumps() {
    return List.of(
        Seeds.run(
                "opt",
                DumpLogTest.MODULE,
                "-passes=" + DumpLogTest.PASSES,
                "-disable-output",
                "-print-after-all")
            .errors(),
        Seeds.run(
                "opt",
                DumpLogTest.MODULE,
                "-passes=" + DumpLogTest.PASSES,
                "-disable-output",
                "-print-changed")
            .errors(),
        Seeds.run("llc", DumpLogTest.MODULE, "-print-before=loop-reduce,finalize-isel,greedy")
            .errors());
  }

  static void passes(String text) {
    try (var scratch = new Scratch()) {
      var log = DumpLog.of(scratch.write("log", text.getBytes(UTF_8)), new Cancellation());
      for (var function : log.functions()) {
        log.visit(function, change -> new DumpReport(1, change).json().has("after"));
      }
    } catch (ToolException refusal) {
      assertThat(refusal).hasMessageContaining("no dump of a function");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> bitcode() {
    return List.of(new String(Seeds.run("llvm-as", "").output(), 0, 64, ISO_8859_1));
  }
}
