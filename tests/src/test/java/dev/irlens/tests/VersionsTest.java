package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's examples on each folder of tools in {@code IRLENS_LLVMS}, or else on LLVM 22. */
@ParameterizedClass
@MethodSource("folders")
class VersionsTest {
  private static final String FUNCTION =
      "define i32 @f(ptr %p, i32 %count) {\nSNIPPET\nret i32 0\n}\n";

  private static final String READER =
      Run.read(Run.RESOURCES.resolve("cases/coro-frame.ll"))
              .replaceAll(" ; expect.*", "")
              .replaceFirst("%page = .*", "SNIPPET")
              .replace("void @llvm.coro.end", "i1 @llvm.coro.end")
          + Run.read(Run.COROUTINE).replaceFirst("(?s).*?(?=declare token)", "");

  /** By the heading in the manual, the module that its snippet is a part of. */
  private static final Map<String, String> MODULES =
      Map.ofEntries(
          Map.entry("syntax", FUNCTION),
          Map.entry("undefined", "define i32 @f(i32 %count) {\nSNIPPET\n}\n"),
          Map.entry("redefined", FUNCTION),
          Map.entry("type", "define i32 @f() {\nSNIPPET\n}\n"),
          Map.entry("ssa", FUNCTION),
          Map.entry("verifier", FUNCTION),
          Map.entry("dead-alloca", FUNCTION),
          Map.entry("dead-after-pass", READER),
          Map.entry("coroutine-frame", READER),
          Map.entry("dead-instruction", FUNCTION.replace("%count", "%a")),
          Map.entry(
              "coroutine",
              """
              define ptr @f(ptr %m) presplitcoroutine {
              SNIPPET
              ret ptr %h
              }
              declare ptr @llvm.coro.begin(token, ptr)
              """),
          Map.entry(
              "codegen-error",
              """
              ; irlens: target=sm_80
              define float @f(float %x) {
              SNIPPET
              ret float %s
              }
              declare float @llvm.sin.f32(float)
              """),
          Map.entry(
              "filecheck",
              """
              ; RUN: opt < %s -passes=instcombine -S | FileCheck %s
              define i32 @f(i32 %x) {
              ; CHECK: @f(
              SNIPPET
              %r = mul i32 %x, 2
              ret i32 %r
              }
              """),
          Map.entry(
              "stack-memory", example("local-memory.ll").replaceFirst("%table = .*", "SNIPPET")),
          Map.entry(
              "spilled-value",
              example("spill.ll").replaceFirst("%row = .*", "SNIPPET").replace("%source", "%p")));

  private final Path llvm;
  private final String version;
  private final int major;
  @TempDir Path folder;

  VersionsTest(String tools) {
    llvm = Needs.file(tools + "/opt").getParent();
    var printed =
        Pattern.compile("version ((\\d+)[.\\d]+)").matcher(plain("opt", "", "--version").out());
    assertThat(printed.find()).isTrue();
    version = printed.group(1);
    major = Integer.parseInt(printed.group(2));
  }

  static List<String> folders() {
    var folders = System.getenv().getOrDefault("IRLENS_LLVMS", "/usr/lib/llvm-22/bin");
    return List.of(folders.split(File.pathSeparator));
  }

  @Test
  void eachExampleGetsItsFindings() {
    Needs.tool("ptxas");
    Needs.tool("FileCheck");
    var expected =
        Map.of(
            "coroutine.ll", List.of("5 coroutine-frame"),
            "pass-crash.ll", List.of("8 pass-crash"),
            "dead-code.ll", List.of("3 dead-alloca", "6 dead-instruction"),
            "local-memory.ll", List.of("6 stack-memory"),
            "portable.ll", List.of(),
            "run-line.ll", List.of(),
            "spill.ll", List.of("6 spill", "6 occupancy", "10 spilled-value"));
    var found = new HashMap<String, List<String>>();
    var verdicts = new ArrayList<String>();
    for (var report : Run.report("check", "--llvm", llvm, "--trust", Run.example(""))) {
      assertThat(report.path("toolchain").asText()).isEqualTo(version);
      verdicts.addAll(report.path("runLines").findValuesAsText("status"));
      found.put(
          nameOf(report),
          report
              .path("diagnostics")
              .valueStream()
              .map(each -> each.path("line") + " " + each.path("code").asText())
              .toList());
    }
    assertThat(found).isEqualTo(expected);
    assertThat(verdicts).containsExactly("pass");
  }

  @Test
  void eachSnippetGetsTheMessageInItsComment() {
    Needs.tool("FileCheck");
    var manual = Run.read(Run.ROOT.resolve("docs/diagnostics.md"));
    var comment = Pattern.compile("(?m)(?<=\\S) {2,}; (.*)$");
    var expected = new HashMap<String, Map.Entry<Long, String>>();
    MODULES.forEach(
        (code, module) -> {
          var snippet =
              Pattern.compile("(?s)\n## " + code + "\n.*?```llvm\n(.*?)\n```").matcher(manual);
          assertThat(snippet.find()).as(code).isTrue();
          var text = withOwnCoroEnd(module.replace("SNIPPET", snippet.group(1)));
          var message = comment.matcher(text);
          assertThat(message.find()).as(code).isTrue();
          long line = text.substring(0, message.start()).lines().count();
          expected.put(code, Map.entry(line, message.group(1)));
          Run.write(folder.resolve(code + ".ll"), message.replaceAll(""));
        });
    var softly = new SoftAssertions();
    var reports = Run.report("check", "--llvm", llvm, "--trust", folder);
    assertThat(reports).hasSize(MODULES.size());
    for (var report : reports) {
      var code = nameOf(report).replace(".ll", "");
      var wanted = expected.get(code);
      softly
          .assertThat(Run.coded(report, code))
          .as("%s in %s", wanted, report.path("diagnostics"))
          .anyMatch(
              each ->
                  each.path("line").asLong() == wanted.getKey()
                      && each.path("message")
                          .asText()
                          .replace("\n", ". ")
                          .contains(wanted.getValue()));
    }
    softly.assertAll();
  }

  @Test
  void theFrameIsThatOfOpt() {
    var text = withOwnCoroEnd(Run.read(Run.COROUTINE));
    var file = Run.write(folder.resolve("coroutine.ll"), text);
    var report = Run.report("frames", "--llvm", llvm, file).get(0);
    assertThat(PlainTools.frames(report))
        .hasSize(1)
        .isEqualTo(
            PlainTools.frames(
                plain("opt", text, "-O2", "-pass-remarks=coro-split", "-disable-output")));
    var oracle = new FrameOracle(llvm.resolve("opt"), "default<O2>", file);
    assertThat(oracle.faults(report.at("/frames/0"))).isEmpty();
    assertThat(oracle.values).isEqualTo(3);
  }

  @Test
  void figuresAndAssemblyAreThoseOfLlc() {
    for (var each : Map.of("spill.ll", "gfx908", "local-memory.ll", "sm_80").entrySet()) {
      var file = Run.example(each.getKey());
      var cpu = "-mcpu=" + each.getValue();
      var optimised = plain("opt", Run.read(file), "-O2", "-S", cpu).out();
      var llc = plain("llc", optimised, cpu, PlainTools.RESOURCE_REMARKS);
      assertThat(Run.irlens("compile", "--llvm", llvm, file).ok().out()).isEqualTo(llc.out());
      // Up to LLVM 19 the remark that is now TotalSGPRs has another name.
      var figures =
          PlainTools.figures(new Run(0, llc.out(), llc.err().replace(" SGPRs: ", " TotalSGPRs: ")));
      assertThat(figures).isNotEmpty();
      assertThat(PlainTools.figures(Run.report("resources", "--llvm", llvm, file).get(0)))
          .containsAll(figures);
    }
  }

  @Test
  void aFunctionThatIsNoKernelHasTheScratchOfItsAssembly() throws IOException {
    var file = Files.createTempFile("irlens-function", ".ll");
    file.toFile().deleteOnExit();
    Run.write(
        file,
        """
        target triple = "amdgcn-amd-amdhsa"
        define void @f(i32 %i) {
          %all = alloca [512 x i32], addrspace(5)
          %one = getelementptr i32, ptr addrspace(5) %all, i32 %i
          store volatile i32 1, ptr addrspace(5) %one
          ret void
        }
        """);
    var options = List.of("--llvm", llvm, "--target", "gfx900");
    int scratch =
        Run.report("resources", options, file).get(0).at("/resources/0/scratchBytes").asInt();
    assertThat(scratch).isGreaterThanOrEqualTo(2048);
    assertThat(Run.irlens("compile", options, file).ok().out())
        .contains("; ScratchSize: " + scratch);
  }

  @Test
  void portableIrCompilesForEachTargetAndItsPassesAreListed() {
    var file = Run.example("portable.ll");
    assertThat(
            Run.report("resources", "--llvm", llvm, file)
                .get(0)
                .path("resources")
                .findValuesAsText("target"))
        .containsExactly("gfx90a", "sm_80", "x86-64");
    assertThat(Run.irlens("compile", "--llvm", llvm, "--target", "sm_80", file).ok().out())
        .contains("fma.rn.f32");
    var dead = Run.example("dead-code.ll");
    assertThat(Run.irlens("passes", "--llvm", llvm, "--target", "x86-64", dead).ok().out())
        .contains("SROAPass", "Instruction Selection");
    assertThat(Run.irlens("passes", "--llvm", llvm, "--removed", "3", dead).ok().out())
        .contains("SROAPass");
  }

  private String withOwnCoroEnd(String text) {
    if (major < 18) {
      return text.replace("false, token none", "false").replace("i1, token)", "i1)");
    }
    return major > 21 ? text.replace("i1 @llvm.coro.end", "void @llvm.coro.end") : text;
  }

  private Run plain(String tool, String input, String... flags) {
    return Run.of(new ProcessBuilder(Run.words(llvm.resolve(tool), flags)), input).ok();
  }

  private static String example(String name) {
    return Run.read(Run.example(name));
  }

  private static String nameOf(JsonNode report) {
    return Path.of(report.path("path").asText()).getFileName().toString();
  }
}
