package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.irlens.passes.log.Triage;
import dev.irlens.server.query.Logs;
import dev.irlens.server.report.TriageReport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that real lit, real tools and real buildbots wrote. */
class TriageTest {
  private static final String FUNCTION = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
  private static final String CRASH =
      "opt -passes='function(trigger-crash-function)' -disable-output";
  private static final String CHECK = "opt -S < gvn/check.ll | FileCheck gvn/check.ll";
  private static final Map<String, String> TESTS =
      Map.of(
          "gvn/check.ll",
              "; RUN: opt -S %s -o %t\n; RUN: opt -S < %s | FileCheck %s\n; RUN: opt -S %s\n; CHECK: ret i64\n"
                  + FUNCTION,
          "crash.ll", "; note\n; RUN: " + CRASH + " < %s\n" + FUNCTION,
          "expected.ll", "; RUN: not --crash " + CRASH + " < %s\n" + FUNCTION,
          "flag.ll", "; RUN: opt -passes=srao %s | FileCheck %s\n" + FUNCTION,
          "not.ll", "; RUN: not opt -disable-output %s\n" + FUNCTION,
          "implicit.ll",
              "; RUN: opt -S %s | FileCheck %s --implicit-check-not=ret\n; CHECK: define\n"
                  + FUNCTION,
          "invalid.ll",
              "; RUN: opt -S %s\n" + FUNCTION.replace("  ret", "  %y = add i32 %y, 1\n  ret"),
          "xpass.ll", "; XFAIL: *\n; RUN: opt -S %s\n" + FUNCTION,
          "machine.ll",
              "; RUN: llc -mtriple=x86_64 -x mir -run-pass=none -verify-machineinstrs %S/bad.mir\n"
                  + FUNCTION);

  @TempDir static Path folder;
  private static Path suite;

  @BeforeAll
  static void writeSuite() {
    suite = folder.resolve("builder/llvm/test");
    TESTS.forEach((name, text) -> Run.write(suite.resolve(name), text));
    Run.write(
        suite.resolve("bad.mir"),
        "---\nname: g\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    $eax = COPY $ebx\n    RET64\n...\n");
    Run.write(
        suite.resolve("lit.cfg"),
        """
        import lit.formats
        config.name = 'LLVM'
        config.suffixes = ['.ll']
        config.test_format = lit.formats.ShTest(lit_config.params['shell'] == 'system')
        config.environment['LLVM_DISABLE_SYMBOLIZATION'] = '1'
        config.substitutions += [(r'(?<![-\\w])' + tool + ' ', '/usr/lib/llvm-22/bin/' + tool + ' ')
                                 for tool in ['opt', 'llc', 'FileCheck', 'not']]
        """);
  }

  private static String lit(String shell, String verbosity) {
    return Run.of(
            Needs.file("/usr/lib/llvm-22/bin/lit"), verbosity, "-j1", "-Dshell=" + shell, suite)
        .out();
  }

  @ParameterizedTest
  @CsvSource({"own, -v", "system, -a"})
  void litsLogGivesEachFailureHoweverItIsQuoted(String shell, String verbosity) throws IOException {
    var log = lit(shell, verbosity);
    var failures = byTest(log);
    assertThat(failures)
        .containsOnlyKeys(
            "gvn/check.ll",
            "crash.ll",
            "flag.ll",
            "xpass.ll",
            "machine.ll",
            "not.ll",
            "implicit.ll",
            "invalid.ll");
    assertThat(fields(failures.get("not.ll"), "kind", "tool")).containsExactly("no-failure", "opt");
    assertThat(fields(failures.get("implicit.ll"), "kind", "checkLine"))
        .containsExactly("filecheck", "");
    assertThat(fields(failures.get("invalid.ll"), "kind", "message"))
        .containsExactly("invalid-ir", "Only PHI nodes may reference their own value!");
    assertThat(
            fields(
                failures.get("gvn/check.ll"), "runLine", "tool", "checkLine", "detail", "command"))
        .containsExactly("2", "FileCheck", "4", "; CHECK: ret i64", CHECK);
    assertThat(
            fields(
                failures.get("crash.ll"), "runLine", "kind", "tool", "pass", "function", "command"))
        .containsExactly("2", "crash", "opt", "trigger-crash-function", "f", CRASH + " < crash.ll");
    assertThat(fields(failures.get("flag.ll"), "tool", "message"))
        .containsExactly("opt", "unknown pass name 'srao'");
    assertThat(fields(failures.get("machine.ll"), "tool", "function", "message", "detail"))
        .containsExactly(
            "llc",
            "g",
            "Bad machine code: Using an undefined physical register",
            "$eax = COPY $ebx");
    assertThat(fields(failures.get("xpass.ll"), "kind", "runLine"))
        .containsExactly("unexpected-pass", "");

    for (var quoted :
        List.of(
            log.replace("\n", "\r\n"),
            log.replace("\n", "\r"),
            "Ann wrote:\n" + log.replaceAll("(?m)^", "> > "),
            log.replaceAll("(?m)^", "2026-03-01T10:00:00.1234567Z ")
                .replace("FAIL:", "\u001B[1;31mFAIL:\u001B[0m"))) {
      assertThat(byTest(quoted)).isEqualTo(failures);
    }
    assertThat(Logs.triage(new ByteArrayInputStream(log.getBytes(UTF_16))).failures())
        .hasSameSizeAs(failures.keySet());

    var check = log.substring(log.indexOf("*** TEST 'LLVM :: gvn/check.ll'") - 17);
    var firstLineOnly =
        byTest(check.substring(0, check.indexOf('\n', check.indexOf("RUN: at line 1")) + 40));
    assertThat(fields(firstLineOnly.get("gvn/check.ll"), "runLine", "command", "cutShort"))
        .containsExactly("", "", "true");
    var headless = byTest(check.substring(check.indexOf("Command Output")));
    assertThat(fields(headless.get("gvn/check.ll"), "runLine", "checkLine"))
        .containsExactly("2", "4");
  }

  @Test
  void bareCrashesAreToldApart() throws IOException {
    var opt =
        new ProcessBuilder(
            Run.words(
                Needs.tool("opt-22"),
                "-passes=function(trigger-crash-function)",
                "-disable-output",
                suite.resolve("crash.ll")));
    opt.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
    var macOs =
        """
        Assertion failed: (isa<To>(Val) && "cast<Ty>() argument of incompatible type!"), function cast, file Casting.h, line 578.
        Stack dump:
        0.\tProgram arguments: ./build/bin/llc -O0 /Users/ann/work/a.ll -o /dev/null
        1.\tRunning pass 'Function Pass Manager' on module '/Users/ann/work/a.ll'.
        2.\tRunning pass 'AArch64 Instruction Selection' on function '@main'
        """;
    var failures = read(Run.of(opt, "").err() + macOs);
    assertThat(failures).hasSize(2).noneMatch(each -> each.has("test") || each.has("runLine"));
    assertThat(fields(failures.get(0), "function", "command"))
        .containsExactly(
            "f", "opt-22 '-passes=function(trigger-crash-function)' -disable-output crash.ll");
    assertThat(fields(failures.get(1), "tool", "pass", "function", "command"))
        .containsExactly(
            "llc", "AArch64 Instruction Selection", "main", "llc -O0 a.ll -o /dev/null");
    assertThat(failures.get(1).path("message").asText()).contains("isa<To>(Val)", "Casting.h:578");
    assertThat(read("a.cpp:3:1: error: expected ';'\nninja: build stopped.\n")).isEmpty();
  }

  @Test
  void buildbotMailsGiveAllThatTheySayAndNoMore() {
    var logs = Needs.corpus().resolveSibling("logs");
    var files =
        Run.report(
            "triage",
            logs.resolve("amdgpu-machine-verifier.txt"),
            logs.resolve("corosplit-assertion-windows.txt"));
    var names =
        new String[] {"test", "runLine", "kind", "tool", "pass", "function", "message", "cutShort"};
    assertThat(files).allMatch(file -> file.path("failures").size() == 1);
    assertThat(fields(files.get(0).at("/failures/0"), names))
        .containsExactly(
            "CodeGen/AMDGPU/collapse-endcf.ll",
            "5",
            "machine-verifier",
            "llc",
            "Post-RA pseudo instruction expansion pass",
            "scc_liveness",
            "",
            "true");
    assertThat(fields(files.get(1).at("/failures/0"), names))
        .containsExactly(
            "Transforms/Coroutines/coro-debug-coro-frame.ll",
            "1",
            "crash",
            "opt",
            "coro-split",
            "f",
            "assertion hasUseList() failed at Value.h:358",
            "");
    assertThat(files.get(0).at("/failures/0/command").asText())
        .startsWith("llc -mtriple=amdgcn -mcpu=tahiti -O0")
        .contains("< CodeGen/AMDGPU/collapse-endcf.ll | FileCheck -");
    assertThat(files.get(1).at("/failures/0/command").asText())
        .startsWith("opt < Transforms/Coroutines/")
        .contains("-S | FileCheck Transforms/");
  }

  @Test
  void onlyTheWorkspacesOwnTestsRunAndOnlyWhenAsked() {
    var workspace = folder.resolve("workspace");
    TESTS.forEach((name, text) -> Run.write(workspace.resolve("llvm/test/" + name), text));
    Run.write(workspace.resolve("llvm/test/flag.ll"), "; RUN: opt -passes=sroa -S %s\n" + FUNCTION);
    Run.write(workspace.resolve("llvm/test/machine.ll"), "; RUN: " + CRASH + " < %s\n" + FUNCTION);
    var log =
        Run.write(
            folder.resolve("log.txt"),
            lit("own", "-v") + "FAIL: LLVM :: ../../../builder/llvm/test/crash.ll (7 of 7)\n");

    var plain = Run.report("triage", "--trust", "--workspace", workspace, log).get(0);
    assertThat(plain.findValuesAsText("file"))
        .hasSize(8)
        .contains(workspace.resolve("llvm/test/crash.ll").toString());
    assertThat(plain.findValues("reproduction")).isEmpty();
    assertThat(Run.irlens("triage", "--reproduce", log).status()).isEqualTo(2);

    var verdicts = new HashMap<String, String>();
    Run.report("triage", "--reproduce", "--trust", "--llvm", "22", "--workspace", workspace, log)
        .get(0)
        .path("failures")
        .forEach(
            each ->
                verdicts.put(
                    each.path("test").asText(), each.at("/reproduction/verdict").asText()));
    assertThat(verdicts)
        .isEqualTo(
            Map.of(
                "gvn/check.ll",
                "same",
                "crash.ll",
                "same",
                "xpass.ll",
                "same",
                "not.ll",
                "same",
                "implicit.ll",
                "same",
                "invalid.ll",
                "same",
                "flag.ll",
                "passes",
                "machine.ll",
                "other-failure",
                "../../../builder/llvm/test/crash.ll",
                "not-run"));
  }

  @Test
  void pastTheLimitFailuresAreCounted() throws IOException {
    var log =
        IntStream.range(0, 1200)
            .mapToObj(i -> "FAIL: LLVM :: t" + i + ".ll (1 of 9)\n")
            .collect(joining());
    var triage = Triage.of(new StringReader(log));
    assertThat(triage.failures()).hasSize(1000);
    assertThat(triage.leftOut()).isEqualTo(200);
  }

  private static List<JsonNode> read(String log) throws IOException {
    return Triage.of(new StringReader(log)).failures().stream()
        .<JsonNode>map(each -> new TriageReport(each, null).json())
        .toList();
  }

  private static Map<String, JsonNode> byTest(String log) throws IOException {
    return read(log).stream()
        .collect(Collectors.toMap(each -> each.path("test").asText(), each -> each));
  }

  private static List<String> fields(JsonNode failure, String... names) {
    return Arrays.stream(names).map(name -> failure.path(name).asText()).toList();
  }
}
