package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.irlens.passes.tool.LandlockProbe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Trusted RUN lines read the user's folder, and leave it as it was. */
class ConfinementTest {
  private static final String TOOLS = "/usr/lib/llvm-22/bin";
  private static final String FUNCTION = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

  /** With the kernel's help, and as on a system without it. */
  enum Guard {
    KERNEL,
    PORTABLE
  }

  /** A test's text after {@code RUN:}, where HERE is its folder, and its verdicts by guard. */
  private record Case(String text, String kernel, String portable) {
    Case(String text, String both) {
      this(text, both, both);
    }
  }

  private static final List<Case> WRITING =
      List.of(
          new Case(
              "split-file %s %S/data\n; RUN: llvm-as < %S/data/a.ll\n;--- a.ll\n;--- kept",
              "pass pass"),
          new Case("llc -pass-remarks-output=%S/notes.yaml < %s", "pass"),
          new Case("opt -disable-output -time-passes -info-output-file %p/notes.yaml %s", "pass"),
          new Case("llvm-as %S/Inputs/x.ll && llvm-dis %S/Inputs/x.bc", "pass"),
          new Case("llc %S/Inputs/x.ll", "pass"),
          new Case("llc -time-passes -info-output-file=%s.times < %s", "pass"),
          new Case("llc -time-passes -info-output-file=%S/../above < %s", "pass"),
          new Case("llc -filetype=obj -split-dwarf-output=%S/link -o %t < %s", "pass"),
          new Case("split-file %s %S/linked\n;--- x.ll", "pass"),
          new Case("llc -pass-remarks-output=HERE/notes.yaml < %s", "skipped", "pass"),
          new Case("llvm-as HERE/Inputs/x.ll", "skipped", "pass"),
          new Case("split-file %s HERE/new/deep\n;--- x.ll", "skipped"),
          new Case("llc -pass-remarks-output=../../../../..HERE/notes.yaml < %s", "skipped"),
          new Case("llc -pass-remarks-output=%T/../../../../..HERE/new < %s", "skipped"),
          new Case("opt -disable-output @%S/Inputs/flags %s", "skipped"),
          new Case("split-file %s %t\n;--- ../../../../../..HERE/notes.yaml", "skipped"),
          new Case("llvm-ar rc %S/new.a %s", "pass", "skipped"),
          new Case("opt -S %s -o %S/notes.yaml\n; RUN: rm -r %S/Inputs", "skipped skipped"),
          new Case(
              "opt -disable-output -passes=dot-cfg %s\n"
                  + "define void @\"/../../../../../..HERE/graph\"() {\n  ret void\n}",
              "pass", "skipped"));

  private static final List<Case> READING =
      List.of(
          new Case("llvm-link -S %s %S/Inputs/x.ll | FileCheck %s\n; CHECK: @input", "pass"),
          new Case("opt -S < %p/../test/linked/x.ll | FileCheck %S/Inputs/checks", "pass"),
          new Case("opt -S %S/../test/linked/x.ll | FileCheck %S/Inputs/checks", "pass"),
          new Case("opt -S %s | FileCheck %S/Inputs/checks", "fail"),
          new Case("opt -S HERE/Inputs/x.ll | FileCheck HERE/Inputs/checks", "pass"),
          new Case(
              "opt -S %S/Inputs/x.ll | FileCheck -DF=%S %s\n; CHECK: '[[F]]/Inputs/x.ll'", "pass"),
          new Case("not opt %S/absent.ll 2>&1 | FileCheck %s\n; CHECK: No such file", "pass"),
          new Case("llvm-nm %S/Inputs/thin.a | FileCheck %s\n; CHECK: input", "pass"),
          new Case(
              "llc -I %S/Inputs < %s | FileCheck %s\n; CHECK: included\n"
                  + "module asm \".include \\22part.s\\22\"",
              "pass"),
          new Case(
              "opt -S -passes=forceattrs -forceattrs-csv-path=%S/Inputs/attributes %s | FileCheck %s\n"
                  + "; CHECK: optsize",
              "pass"));

  @TempDir Path root;

  @BeforeEach
  void needTools() {
    Needs.file(TOOLS + "/FileCheck");
  }

  @ParameterizedTest
  @EnumSource
  void linesThatWriteOrReadTheUsersFolder(Guard guard) throws IOException {
    if (guard == Guard.KERNEL) {
      assumeTrue(LandlockProbe.isThere(), "this kernel has no Landlock");
    }
    var here = furnish(root.resolve("test"));
    var cases = Stream.concat(WRITING.stream(), READING.stream()).toList();
    var files = new ArrayList<Path>();
    for (var each : cases) {
      var text = "; RUN: " + each.text.replace("HERE", here.toString()) + "\n" + FUNCTION;
      files.add(Run.write(here.resolve(files.size() + ".ll"), text));
    }
    var before = contents(root);
    var reports = check(guard, files);
    assertThat(contents(root)).isEqualTo(before);
    var expected = new ArrayList<String>();
    var found = new ArrayList<String>();
    for (int i = 0; i < cases.size(); i++) {
      var each = cases.get(i);
      expected.add(each.text + ": " + (guard == Guard.KERNEL ? each.kernel : each.portable));
      found.add(each.text + ": " + String.join(" ", statuses(reports.get(i))));
      if (!statuses(reports.get(i)).contains("fail")) {
        assertThat(Run.errors(reports.get(i))).as(each.text).isEmpty();
      }
    }
    assertThat(found).containsExactlyElementsOf(expected);
    assertThat(reports.toString()).doesNotContain("irlens.copies");
  }

  @ParameterizedTest
  @EnumSource
  void aPluginLoadsFromItsPlaceAndOnlyTheKernelConfinesIt(Guard guard) {
    assumeTrue(guard == Guard.PORTABLE || LandlockProbe.isThere(), "this kernel has no Landlock");
    var trace = root.resolve("trace");
    var source =
        """
        #include <stdio.h>
        int needed(void);
        __attribute__((constructor)) static void start(void) {
          fopen("%s", "w");
          fprintf(stderr, "loaded %%d\\n", needed());
        }
        """;
    var compile = Run.words(Needs.tool("clang-22"), "-shared", "-fPIC", "-o");
    var library = Run.write(root.resolve("lib/needed.c"), "int needed(void) { return 7; }");
    Run.of(compile, root.resolve("lib/libneeded.so"), library).ok();
    var plugin = Run.write(root.resolve("test/plugin.c"), source.formatted(trace));
    var linking = List.of("-L" + root.resolve("lib"), "-lneeded", "-Wl,-rpath,$ORIGIN/../lib");
    Run.of(compile, root.resolve("test/plugin.so"), plugin, linking).ok();
    var text = "; RUN: opt -load %S/plugin.so -S %s 2>&1 | FileCheck %s\n; CHECK: loaded 7\n";
    var report = check(guard, List.of(Run.write(root.resolve("test/a.ll"), text))).get(0);
    assertThat(statuses(report)).containsExactly("pass");
    assertThat(Files.exists(trace)).isEqualTo(guard == Guard.PORTABLE);
  }

  @Test
  void theCorpusIsUnchangedByItsRunLines() throws IOException {
    var copy = root.resolve("corpus");
    Run.of("cp", "-RL", Needs.corpus(), copy).ok();
    Run.of("chmod", "-R", "u+w", copy).ok();
    var tests =
        Corpus.all().stream()
            .filter(entry -> entry.text().contains("RUN:"))
            .map(entry -> copy.resolve(Needs.corpus().relativize(entry.file())))
            .toList();
    var before = contents(root);
    var statuses = new ArrayList<String>();
    var chosen = Corpus.sample(tests, Integer.getInteger("irlens.runLineStride", 100));
    for (var batch : Lists.partition(chosen, 300)) {
      check(Guard.KERNEL, batch).forEach(report -> statuses.addAll(statuses(report)));
    }
    System.out.println(
        chosen.size()
            + " files, RUN lines: "
            + Stream.of("pass", "fail", "skipped")
                .map(status -> Collections.frequency(statuses, status) + " " + status)
                .collect(joining(", ")));
    assertThat(contents(root)).isEqualTo(before);
    assertThat(Collections.frequency(statuses, "pass") * 3).isGreaterThan(statuses.size());
  }

  private static Path furnish(Path here) throws IOException {
    var inputs = here.resolve("Inputs");
    Run.write(here.resolve("notes.yaml"), "mine");
    Run.write(here.resolve("data/a.ll"), "mine, and no IR");
    Run.write(inputs.resolve("x.ll"), "@input = global i8 0\n");
    Run.write(inputs.resolve("checks"), "CHECK: @input\n");
    Run.write(inputs.resolve("part.s"), "included = 1\n");
    Run.write(inputs.resolve("attributes"), "f,optsize\n");
    Run.write(inputs.resolve("flags"), "-pass-remarks-output=" + here.resolve("notes.yaml"));
    Run.of(TOOLS + "/llvm-as", inputs.resolve("x.ll"), "-o", inputs.resolve("member.bc")).ok();
    var archiver = new ProcessBuilder(TOOLS + "/llvm-ar", "rcT", "thin.a", "member.bc");
    Run.of(archiver.directory(inputs.toFile()), "").ok();
    Files.createSymbolicLink(here.resolve("link"), here.resolve("notes.yaml"));
    Files.createSymbolicLink(here.resolve("linked"), inputs);
    return here;
  }

  private static List<JsonNode> check(Guard guard, List<Path> files) {
    var command =
        new ProcessBuilder(
            Run.words(
                Run.DIST.resolve("bin/irlens"),
                "check",
                "--format=json",
                "--trust",
                "--llvm=22",
                files));
    command.environment().put("IRLENS_JAVA_OPTS", "-Dirlens.landlock=" + (guard == Guard.KERNEL));
    return Run.of(command, "").json().path("files").valueStream().toList();
  }

  private static List<String> statuses(JsonNode report) {
    return report.path("runLines").findValuesAsText("status");
  }

  /** The time shows a file that was written again with the same bytes, or made and removed. */
  private static Map<Path, String> contents(Path folder) throws IOException {
    var contents = new TreeMap<Path, String>();
    try (var paths = Files.walk(folder)) {
      for (var path : paths.toList()) {
        var bytes = Files.isRegularFile(path) ? Files.readAllBytes(path) : new byte[0];
        var time = Files.getLastModifiedTime(path, LinkOption.NOFOLLOW_LINKS);
        contents.put(path, time + " " + Hashing.sha256().hashBytes(bytes));
      }
    }
    return contents;
  }
}
