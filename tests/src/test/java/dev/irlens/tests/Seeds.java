package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.tool.Trust;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Texts for the fuzzer to start from. What stands for LLVM's output comes from the bundled tools.
 */
final class Seeds {
  static final Toolchain TOOLCHAIN = bundled();

  private static final String SPILLS =
      """
      define i32 @f(i32 %%x) {
        %%y = mul i32 %%x, %%x
        call void asm sideeffect "", "%s"()
        ret i32 %%y
      }
      """;

  private Seeds() {}

  static List<String> modules() {
    return Stream.of(Run.example(""), Run.RESOURCES.resolve("cases"))
        .flatMap(folder -> Arrays.stream(folder.toFile().listFiles()))
        .filter(file -> !file.getName().endsWith(".json"))
        .sorted()
        .map(file -> Run.read(file.toPath()))
        .toList();
  }

  static List<String> runLines() {
    return List.of(
        """
        ; REQUIRES: asserts && !(target={{.*}}-aix || system-linux), x86-registered-target
        ; DEFINE: %{flags} = -mcpu gfx900 -O1
        ; RUN: opt -S -passes='sroa,gvn' -inline-threshold 0 < %s \\
        ; RUN:   | llc %{flags} %if asserts %{ -debug %} 2>&1 | FileCheck "%s" -D#N=%(line+1)
        ; REDEFINE: %{flags} = -mtriple=aarch64
        ; RUN: not --crash llc %{flags} %s -o %t && llvm-as < %s | llc; rm -f %t
        ; END.
        """);
  }

  static List<String> logs() {
    return List.of(
        run(
                "opt",
                "define void @f() {\n  ret void\n}",
                "-passes=trigger-crash-function",
                "-print-before-all")
            .errors(),
        run(
                "llc",
                "define i32 @f(i32 %x) {\n  %r = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x)\n  ret i32 %r\n}",
                "-mtriple=x86_64")
            .errors(),
        run(
                "llvm-as",
                "define i32 @f() {\n  %a = add i32 %b, 1, !range !{}\n  %b = add i32 1, 1\n  ret i32 %a\n}",
                "-disable-output")
            .errors());
  }

  static List<String> listings() {
    return Stream.of("amdgcn-amd-amdhsa", "nvptx64", "x86_64")
        .map(
            triple ->
                run(
                    "llc",
                    spilling(triple)
                        .replace(
                            "define i32",
                            triple.startsWith("amd") ? "define amdgpu_kernel void" : "define void")
                        .replace("ret i32 %y", "store volatile i32 %y, ptr null\n  ret void"),
                    "-mtriple=" + triple,
                    "-pass-remarks-output=result.yaml",
                    "-pass-remarks-filter=regalloc|prologepilog|kernel-resource-usage",
                    "-pass-remarks-analysis=kernel-resource-usage"))
        .map(outcome -> outcome.text() + "\f" + new String(outcome.file("result.yaml"), UTF_8))
        .toList();
  }

  static List<String> machineIr() {
    return Stream.of("amdgcn", "x86_64")
        .map(
            triple ->
                run(
                        "llc",
                        new String(
                            Extract.whole(Snapshot.of(spilling(triple)))
                                .annotateWithParameters()
                                .bytes(),
                            UTF_8),
                        "-mtriple=" + triple,
                        "-stop-before=prologepilog",
                        "-experimental-debug-variable-locations=false")
                    .text())
        .map(
            text ->
                text.substring(text.indexOf("\nname:"))
                    .replaceAll("(?s)\nalignment:.*?\nstack:", "\nstack:")
                    .replaceAll(
                        "(, implicit-def dead early-clobber \\$\\w+|, \\d+ /\\* clobber \\*/){8,}",
                        ""))
        .toList();
  }

  static List<String> splitCoroutines() {
    var annotated = Extract.whole(Snapshot.of(Run.read(Run.COROUTINE))).annotate();
    return List.of(
        run(
                "opt",
                new String(annotated.bytes(), UTF_8),
                "-S",
                "-passes=coro-early,cgscc(coro-split)")
            .text());
  }

  private static String spilling(String triple) {
    var registers =
        triple.startsWith("amd")
            ? IntStream.range(0, 256).mapToObj(i -> "v" + i)
            : Stream.concat(
                Stream.of("rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp"),
                IntStream.range(8, 16).mapToObj(i -> "r" + i));
    return SPILLS.formatted(registers.map(name -> "~{" + name + "}").collect(joining(",")));
  }

  private static Toolchain bundled() {
    try (var processes = new Processes()) {
      return new Toolchains(processes, Run.ROOT.resolve("passes/target/llvm"))
          .choose("bundled", null, new Trust(false, List.of()))
          .get(0);
    }
  }

  static Outcome run(String tool, String input, String... arguments) {
    try (var processes = new Processes()) {
      return new Llvm(TOOLCHAIN, processes, Duration.ofMinutes(2), new Cancellation())
          .run(tool, List.of(arguments), input.getBytes(UTF_8));
    }
  }
}
