package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Machine IR on the command line. */
class MirCheckTest {
  static final String SUM = Run.read(Run.RESOURCES.resolve("mir/sum.mir"));
  static final Path KERNEL = Run.RESOURCES.resolve("mir/kernel.mir");

  private static final String FUNCTION = "---\nname: %s\nbody: |\n  bb.4:\n    %s\n...\n";
  private static final String X86 = "# RUN: llc -mtriple=x86_64 -run-pass=none %s -o -\n";

  @TempDir Path folder;

  @BeforeEach
  void needsLlc() {
    Needs.tool("llc-22");
  }

  @Test
  void eachFaultIsOnItsOperandAndHidesNoOther() {
    var cases = new LinkedHashMap<String, List<String>>();
    cases.put(SUM, List.of());
    var twoBroken =
        SUM.replace("JCC_1 %bb.5.loop", "JCC_1 %bb.6").replace("%4, %4, impl", "%4, $eax, impl");
    cases.put(twoBroken, List.of("undefined 41 %bb.6", "machine-verifier 58 $eax"));
    cases.put("\uFEFF" + twoBroken.replace("\n", "\r\n").stripTrailing(), cases.get(twoBroken));
    cases.put(SUM.replace("alignment: 4", "alinement: 4"), List.of("syntax 30 alinement"));
    cases.put(SUM.replace("name: other", "name: missing"), List.of("undefined 53 missing"));
    cases.put(SUM.replace("label %done", "label %gone"), List.of("undefined 11 %gone"));
    cases.put(
        SUM.replace("define void @other()", "define void @other(i32 sret(i32) %a)"),
        List.of("verifier 17 @other"));
    cases.put(
        SUM.replace("  bb.3:\n", "  bb.3:\n    liveins: $ecx\n    successors: %bb.0\n"),
        List.of("machine-verifier 49 bb.3"));
    // llc gives no line for these.
    cases.put(SUM.replace("$eax = COPY %4", "$eax = COPY %40"), List.of("undefined 46 %40"));
    cases.put(SUM.replace("%wide:gr64 =", "%wide ="), List.of("syntax 58 %wide"));
    var ssa = SUM.replace("name: other", "name: other\nisSSA: true");
    cases.put(ssa.replace("$rax = COPY %wide", "%4 = COPY %wide"), List.of("redefined 60 %4"));
    cases.put(
        ssa.replace("$rax = COPY %wide", "undef %5.sub_32bit:gr64 = MOV32ri 1"),
        List.of("syntax 60 %5"));
    // Without a module, a later function may name one that is broken.
    cases.put(
        X86
            + FUNCTION.formatted("a", "NO_SUCH 0")
            + FUNCTION.formatted("b", "$rax = MOV64ri @a")
            + FUNCTION.formatted("c", "RET 0, %stack.1")
            + FUNCTION.formatted("c", "RET 0"),
        List.of("syntax 6 NO_SUCH", "undefined 18 %stack.1", "redefined 21 c"));
    var texts = List.copyOf(cases.keySet());
    var reports = check(texts);
    for (int i = 0; i < texts.size(); i++) {
      assertThat(places(reports.get(i), texts.get(i)))
          .as("%s", reports.get(i))
          .isEqualTo(cases.get(texts.get(i)));
    }
    assertThat(reports.get(1).at("/diagnostics/1/function").asText()).isEqualTo("other");
  }

  @Test
  void theTargetComesFromTheRunLinesTheModuleOrTheSettings() {
    var arm = FUNCTION.formatted("f", "RET_ReallyLR");
    var reports =
        check(
            List.of(
                "# RUN: not llc -mtriple \\\n# RUN:   aarch64 -run-pass none %s\n" + arm,
                "--- |\n  target triple = \"aarch64\"\n  define void @f() { ret void }\n...\n"
                    + arm,
                "# irlens: target=aarch64\n" + arm,
                "# RUN: llc -mtriple=aarch64 %s\n" + X86 + arm,
                "# RUN: llc -mtriple=aarch64 %s\n" + X86.replace("llc", "not llc") + arm,
                "# irlens: target=x86-64\n"
                    + FUNCTION.formatted("f", "RET 0")
                    + "# RUN: llc -mtriple=aarch64 %s\n"));
    assertThat(reports).map(file -> Run.errors(file).size()).containsExactly(0, 0, 0, 1, 0, 0);
    assertThat(reports.get(3).at("/diagnostics/0/message").asText())
        .startsWith("On x86-64: unknown machine");
    assertThat(reports.get(4).at("/diagnostics/0/severity").asText()).isEqualTo("information");
    var piped =
        Run.of(Launcher.irlens("check", "--llvm", "bundled", "--target", "riscv64", "-"), arm);
    assertThat(piped.out()).contains("<stdin>:5:5: error: unknown machine", "    RET_ReallyLR\n");
  }

  @Test
  void runLinesRunAndTheirChecksAreRewritten() {
    var filecheck = Needs.tool("FileCheck");
    var stale = SUM.replace("CHECK: MOV32mr $rip", "CHECK: MOV64mr $rip");
    var file = Run.write(folder.resolve("stale.mir"), stale);
    var rejected =
        Run.write(
            folder.resolve("rejected.mir"),
            X86.replace("llc", "not llc") + FUNCTION.formatted("f", "NO_SUCH"));
    var reports = Run.report("check", "--llvm", "22", "--trust", file, rejected);
    assertThat(places(reports.get(0), stale)).containsExactly("filecheck 44 MOV64mr $rip");
    assertThat(reports.get(1).findValuesAsText("severity")).containsExactly("information");

    Run.irlens("update-checks", "--llvm", "22", "--trust", "--write", "--replace", file).ok();
    var updated = Run.read(file);
    assertThat(updated).contains("body: |\n  ; CHECK-LABEL: name: other").doesNotContain("MOV64mr");
    assertThat(updated.replaceAll("(?m)^ *; (CHECK|Checks).*\n", ""))
        .isEqualTo(SUM.replaceAll("(?m)^ *; CHECK.*\n", ""));
    var output = Run.of("llc-22", "-mtriple=x86_64", "-run-pass=none", "-o", "-", file).ok().out();
    var check = new ProcessBuilder(filecheck.toString(), file.toString());
    Run.of(check, output).ok();
    assertThat(Run.of(check, output.replace("DEC32r", "INC32r")).status()).isEqualTo(1);
  }

  @Test
  void pressureIsThatOfThePlainToolOnEachLine() {
    var printed =
        Run.of(
                "llc-22",
                "-mtriple=amdgcn",
                "-mcpu=gfx90a",
                "-run-pass=amdgpu-print-rp",
                "-o",
                "-",
                KERNEL)
            .ok()
            .err();
    var scalars =
        Pattern.compile("(?m)^ {4}(\\d+) +\\d+ +\\S")
            .matcher(printed)
            .results()
            .map(row -> row.group(1))
            .toList();
    var pressure = Run.report("pressure", "--llvm", "22", KERNEL).get(0).path("pressure");
    var wide = pressure.path(0);
    assertThat(wide.path("lines").findValuesAsText("sgprs")).isEqualTo(scalars.subList(0, 6));
    assertThat(wide.path("lines").findValuesAsText("line"))
        .containsExactly("8", "9", "10", "12", "13", "14");
    assertThat(wide.path("lines").findValuesAsText("registers"))
        .containsExactly("1", "1", "5", "6", "6", "1");
    assertThat(wide.path("peakLine").asInt()).isEqualTo(12);
    assertThat(wide.path("liveAtPeak").findValues("values"))
        .map(JsonNode::toString)
        .containsExactly("[\"%quad\"]", "[\"%8\",\"%acc\"]");
    assertThat(pressure.path(1).path("note").asText()).contains("no virtual registers");
    assertThat(pressure.path(1).has("peak")).isFalse();
  }

  @Test
  void whatCannotBeDoneIsSaid() {
    var many =
        IntStream.range(0, 27)
            .mapToObj(i -> FUNCTION.formatted("f" + i, "NO_SUCH"))
            .collect(joining());
    var reports =
        check(
            List.of(
                X86 + many, "// MIR for `main`\nfn main() {}\n", "", "#".repeat((32 << 20) + 1)));
    assertThat(Run.errors(reports.get(0))).hasSize(25);
    assertThat(Run.coded(reports.get(0), "limit"))
        .map(each -> each.path("function").asText())
        .containsExactly("f25");
    assertThat(reports.subList(1, 4))
        .map(
            file ->
                file.at("/diagnostics/0/severity").asText()
                    + " "
                    + file.at("/diagnostics/0/message").asText())
        .satisfiesExactly(
            rust -> assertThat(rust).startsWith("information This is the MIR of Rust"),
            empty -> assertThat(empty).startsWith("information The file has no function"),
            large -> assertThat(large).startsWith("error The file is larger than 32 MB"));
    assertThat(Run.irlens("compile", KERNEL).err()).contains("the file is machine IR");
  }

  /** As the files of one folder. */
  private List<JsonNode> check(List<String> texts) {
    for (int i = 0; i < texts.size(); i++) {
      Run.write(folder.resolve("%02d.mir".formatted(i)), texts.get(i));
    }
    return Run.report("check", "--llvm", "22", folder);
  }

  /** The code, the line and the marked text of each finding. */
  private static List<String> places(JsonNode file, String text) {
    var lines = text.lines().toList();
    return file.path("diagnostics")
        .valueStream()
        .map(
            each -> {
              int line = each.path("line").asInt();
              var marked =
                  lines
                      .get(line - 1)
                      .substring(
                          each.path("column").asInt() - 1, each.path("endColumn").asInt() - 1);
              return each.path("code").asText() + " " + line + " " + marked;
            })
        .toList();
  }
}
