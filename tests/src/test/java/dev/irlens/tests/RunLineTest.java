package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How RUN lines are read, and shown in an editor. */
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
  void bitcodeIsNamedAsTheCauseAndKeptOutOfTheMessage() {
    var file =
        Run.write(
            folder.resolve("a.ll"), "; RUN: opt -passes=instcombine %s | FileCheck %s" + BODY);
    assertThat(Run.errors(Run.check("--trust", "--llvm", "22", file)))
        .extracting(error -> error.path("message").asText())
        .containsExactly(
            "FileCheck was given bitcode. Add -S to opt, or pipe it through llvm-dis.");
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
    expected.put("RUN: opt -S %s | awk /mul/", "skipped");
    expected.put("RUN: opt -S %s > %S/beside", "skipped");
    expected.put(
        """
        RUN: rm -rf %t && split-file %s %t && cd %t && llvm-as a.ll
        ;--- a.ll
        declare void @f()
        ;--- b.ll\
        """,
        "pass");
    expected.put("RUN: opt -S %s -o %S/beside", "skipped");
    expected.put(
        "RUN: opt -S -passes=instcombine,\\\n"
            + "; RUN:dce -inline-threshold 0 %s | FileCheck %s -D#N=%(line+1)",
        "pass");
    expected.put("RUN: llc -mtriple=x86_64 -relocation-model pic < %s", "pass");
    expected.put("RUN: opt -S -mtriple=amdgcn -structurizecfg < %s", "pass");
    expected.put("REQUIRES: csky-registered-target\n; RUN: llc -mtriple=csky < %s", "skipped");
    expected.put("RUN: cd %S\n; RUN: opt -S beside.ll", "skipped skipped");
    expected.put(
        "RUN: mkdir %t && cd %t\n; RUN: ln -s %s a.ll\n; RUN: opt a.ll", "pass skipped skipped");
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
