package dev.irlens.tests;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Real compiler output, made with clang when first asked for. */
final class Workloads {
  private static final String CXX =
      "clang++-22 -std=c++20 -stdlib=libc++ -Xclang -disable-llvm-passes tasks.cpp ";
  private static final String CL =
      "clang-22 -cl-std=CL2.0 -cl-no-stdinc -nogpulib -fno-discard-value-names gemm.cl -target ";
  private static final Map<String, String> COMMANDS =
      Map.of(
          "tasks.ll", CXX + "-fno-discard-value-names",
          "tasks-numbered-debug.ll", CXX + "-fdiscard-value-names -g",
          "tasks-large.ll", CXX + "-fno-discard-value-names -g -DLARGE",
          "gemm-amdgcn.ll", CL + "amdgcn-amd-amdhsa -mcpu=gfx1100",
          "gemm-amdgcn-large.ll", CL + "amdgcn-amd-amdhsa -mcpu=gfx1100 -DMANY",
          "gemm-nvptx.ll", CL + "nvptx64-nvidia-cuda -march=sm_80");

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
              new ProcessBuilder(Run.words(words, "-S", "-emit-llvm", "-O2", "-o", file))
                  .directory(Run.RESOURCES.resolve("workloads").toFile()),
              "")
          .ok();
    }
    return file;
  }
}
