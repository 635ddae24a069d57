package dev.irlens.tests;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Real compiler output, made when first asked for. */
final class Workloads {
  private static final String CXX =
      "clang++-22 -std=c++20 -stdlib=libc++ -Xclang -disable-llvm-passes tasks.cpp ";
  private static final String CL =
      "clang-22 -cl-std=CL2.0 -cl-no-stdinc -nogpulib -fno-discard-value-names gemm.cl -target ";
  private static final Map<String, String> COMMANDS =
      Map.of(
          "tasks.ll",
          CXX + "-fno-discard-value-names",
          "tasks-numbered-debug.ll",
          CXX + "-fdiscard-value-names -g",
          "tasks-large.ll",
          CXX + "-fno-discard-value-names -g -DLARGE",
          "gemm-amdgcn.ll",
          CL + "amdgcn-amd-amdhsa -mcpu=gfx1100",
          "gemm-amdgcn-large.ll",
          CL + "amdgcn-amd-amdhsa -mcpu=gfx1100 -DMANY",
          "limits-amdgcn.ll",
          "clang-22 -cl-std=CL2.0 -cl-no-stdinc -nogpulib -g limits.cl -target amdgcn-amd-amdhsa -mcpu=gfx90a",
          "future.ll",
          "rustc --edition 2021 -g --emit=llvm-ir future.rs",
          "gemm-nvptx.ll",
          CL + "nvptx64-nvidia-cuda -march=sm_80");

  private Workloads() {}

  static synchronized Path get(String name) {
    var words = COMMANDS.get(name).split(" ");
    Needs.tool(words[0]);
    Needs.tool("opt-22");
    Needs.file("/usr/lib/llvm-22/include/c++/v1/coroutine");
    var file = Run.ROOT.resolve("tests/target/workloads").resolve(name);
    if (!Files.exists(file)) {
      file.toFile().getParentFile().mkdirs();

      Run.of(
              new ProcessBuilder(
                      Run.words(
                          words,
                          words[0].equals("rustc") ? List.of() : List.of("-S", "-emit-llvm", "-O2"),
                          "-o",
                          file))
                  .directory(Run.RESOURCES.resolve("workloads").toFile()),
              "")
          .ok();
    }
    return file;
  }

  /** Copies of a module in one file, each with globals, comdats and metadata of its own. */
  static String enlarged(String text, int copies) {
    var once =
        text.replaceAll(
            "(?m)^(target |source_filename|attributes |%.* = type |declare .*@llvm\\.|!llvm\\.(?!dbg)).*\\n",
            "");
    var names = Pattern.compile("(?<!\\w)([@$])(?!llvm\\.)(\"?)(?=[\\w.])|(?<!\")!(\\d+)");
    return text
        + IntStream.range(1, copies)
            .mapToObj(
                copy ->
                    names
                        .matcher(once)
                        .replaceAll(
                            name ->
                                name.group(3) == null
                                    ? "$1$2c" + copy + "."
                                    : "!" + (copy * 1_000_000 + Integer.parseInt(name.group(3)))))
            .collect(joining());
  }

  /** Has so many of each thing that tempts a search within a loop. */
  static String lopsided(int count) {
    UnaryOperator<String> many =
        pattern ->
            IntStream.range(0, count)
                .mapToObj(i -> pattern.replace("N", "" + i))
                .collect(joining());
    return many.apply("@again = global i8 0\n")
        + "define void @undefined(ptr %p) {\n"
        + many.apply("%known.N = load i32, ptr %unknown.N ")
        + "ret void\n}\n"
        + "define i32 @wide(i32 %x) {\n%y = add i32 %x, 1\nswitch i32 %x, label %end ["
        + many.apply(" i32 N, label %b.N")
        + "]\n"
        + many.apply("b.N:\nbr label %end\n")
        + "end:\n%r = phi i32 [ 0, %0 ]"
        + many.apply(", [ %y, %b.N ]")
        + "\nret i32 %r\n}\n";
  }
}
