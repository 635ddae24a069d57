package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RUN lines, against what lit makes of them with the same tools. */
class RunLineTest {
  private static final String TOOLS = "/usr/lib/llvm-22/bin";
  private static final String BODY =
      "\ndefine i32 @f(i32 %x) {\n  %r = mul i32 %x, 2\n  ret i32 %r\n}\n; CHECK: shl\n";

  @TempDir Path folder;

  @BeforeEach
  void needTools() {
    Needs.file(TOOLS + "/FileCheck");
  }

  @Test
  void passesAndFailsAsLitDoesOnTwoHundredTests() throws IOException {
    var lit = Needs.file(TOOLS + "/lit");
    var tests =
        Corpus.all().stream()
            .filter(
                entry ->
                    entry.file().toString().contains("/llvm-21/")
                        && entry.text().contains("RUN:")
                        && !entry.text().contains("REQUIRES:"))
            .toList();
    var chosen = Corpus.sample(tests, tests.size() / 200).subList(0, 200);
    // lit writes beside its tests, so it gets copies.
    for (int i = 0; i < chosen.size(); i++) {
      Files.copy(
          chosen.get(i).file(),
          Files.createDirectories(folder.resolve("t" + i))
              .resolve(chosen.get(i).file().getFileName()));
    }
    var reports = Run.report("check", "--trust", "--llvm", "22", "--stage", "transform", folder);
    Run.write(
        folder.resolve("lit.cfg"),
        """
        import lit.formats
        config.name = 'corpus'
        config.test_format = lit.formats.ShTest(False)
        config.suffixes = ['.ll']
        config.target_triple = 'x86_64-pc-linux-gnu'
        config.available_features = {'target=' + config.target_triple, 'system-linux'}
        config.environment['PATH'] = '%s:/usr/bin:/bin'
        config.environment['LLVM_DISABLE_SYMBOLIZATION'] = '1'
        """
            .formatted(TOOLS));
    var verdicts = new HashMap<Path, Boolean>();
    Pattern.compile("(?m)^(\\w+): corpus :: (\\S+)")
        .matcher(Run.of(lit, folder).out())
        .results()
        .forEach(
            line ->
                verdicts.put(
                    folder.resolve(line.group(2)),
                    line.group(1).matches("PASS|XFAIL|UNSUPPORTED")));

    var statuses =
        reports.stream()
            .flatMap(report -> report.path("runLines").findValuesAsText("status").stream())
            .toList();
    var judged =
        reports.stream()
            .filter(
                report ->
                    !Run.with(report, "runLines", "status", "fail").isEmpty()
                        || Run.with(report, "runLines", "status", "skipped").isEmpty())
            .toList();
    System.out.printf(
        "RUN lines: %d, of which %d skipped; %d tests judged, %d failing%n",
        statuses.size(),
        Collections.frequency(statuses, "skipped"),
        judged.size(),
        Collections.frequency(verdicts.values(), false));
    assertThat(verdicts).hasSize(200).containsValues(true, false);
    assertThat(
            judged.stream()
                .filter(
                    report ->
                        verdicts.get(Path.of(report.path("path").asText()))
                            != Run.with(report, "runLines", "status", "fail").isEmpty())
                .map(report -> report.path("path") + " " + report.path("runLines")))
        .isEmpty();
    assertThat(Collections.frequency(statuses, "skipped") * 10).isLessThan(statuses.size());
  }

  @Test
  void readsLitsLanguage() {
    var expected = new LinkedHashMap<String, String>();
    expected.put("RUN: opt -S -passes=instcombine < %s \\\n; RUN: | FileCheck %s", "pass");
    expected.put("RUN: opt -S %s -o %t && FileCheck %s < %t", "fail filecheck");
    expected.put("RUN: not opt -passes=nonsense %s 2>&1 | not FileCheck %s", "pass");
    expected.put("RUN: not --crash opt -passes=trigger-crash-module %s", "pass");
    expected.put("RUN: not opt %s -o /dev/null", "fail run-line");
    expected.put("RUN: opt -passes=trigger-crash-function %s -o /dev/null", "fail pass-crash");
    expected.put("XFAIL: *\n; RUN: opt -S %s | FileCheck %s", "pass");
    expected.put("REQUIRES: asserts || !x86-registered-target\n; RUN: opt %s", "skipped");
    expected.put("RUN: opt -S %s | grep mul", "skipped");
    expected.put("RUN: opt -S %s > %S/beside", "skipped");
    expected.put(
        "RUN: rm -rf %t && split-file %s %t && cd %t && llvm-as a.ll\n;--- a.ll\ndeclare void @f()\n;--- b.ll",
        "pass");
    expected.put("RUN: opt -S %s -o %S/beside", "skipped");
    expected.put(
        "RUN: opt -S -passes=instcombine,\\\n; RUN:dce -inline-threshold 0 %s | FileCheck %s -D#N=%(line+1)",
        "pass");
    expected.put("RUN: llc -mtriple=x86_64 -relocation-model pic < %s", "pass");
    expected.put("RUN: opt -S -mtriple=amdgcn -structurizecfg < %s", "pass");
    expected.put("REQUIRES: csky-registered-target\n; RUN: llc -mtriple=csky < %s", "skipped");
    expected.put("RUN: cd %S\n; RUN: opt -S beside.ll", "skipped skipped");
    expected.put(
        "RUN: mkdir %t && cd %t\n; RUN: cp %s a.ll\n; RUN: opt a.ll", "pass skipped skipped");
    expected.put("RUN: llvm-link -S %S/*.ll", "skipped");
    var files =
        expected.keySet().stream()
            .map(
                header ->
                    Run.write(folder.resolve(header.hashCode() + " é.ll"), "; " + header + BODY))
            .toList();
    assertThat(
            Run.report("check", "--trust", "--llvm", "22", files).stream()
                .map(
                    report ->
                        Stream.concat(
                                report.path("runLines").findValuesAsText("status").stream(),
                                Run.errors(report).stream()
                                    .map(error -> error.path("code").asText()))
                            .collect(joining(" "))))
        .containsExactlyElementsOf(expected.values());
    assertThat(folder.resolve("beside")).doesNotExist();
  }

  @Test
  void theLensFollowsTheUnsavedText() {
    try (var editor = new Editor(Map.of("trusted", true, "llvm", "22"))) {
      var buffer = editor.open(Run.example("run-line.ll"));
      buffer.settled();
      assertThat(buffer.lenses()).containsExactly("Passes");
      assertThat(buffer.replace("%x, 3", "%x, 4").settled())
          .singleElement()
          .asString()
          .contains("filecheck", "Nearest output: %product = shl i32 %x, 3");
      assertThat(buffer.lenses()).singleElement().asString().startsWith("Fails");
      assertThat(
              buffer
                  .command("runLineOutput", "position", buffer.position(buffer.offset("RUN:")))
                  .path("text")
                  .asText())
          .contains("$ opt", "shl i32 %x, 3");
    }
  }
}
