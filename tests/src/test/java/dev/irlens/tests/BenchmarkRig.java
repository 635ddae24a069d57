package dev.irlens.tests;

import dev.irlens.passes.tool.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What the rows of the benchmark share.
 *
 * @param full whether the inputs are the large ones, and not those that only show that a row runs
 */
record BenchmarkRig(boolean full) {
  static final Path LAUNCHER = Run.ROOT.resolve("bin/irlens");
  static final Path CACHE = Run.ROOT.resolve("tests/target/benchmark-cache");
  static final String KERNEL = "@gemm_fits(";
  static final String COROUTINE = "@_Z9fibonaccii(";

  Path tasks() {
    return Workloads.get(full ? "tasks-large.ll" : "tasks.ll");
  }

  Path kernels() {
    return Workloads.get(full ? "gemm-amdgcn-large.ll" : "gemm-amdgcn.ll");
  }

  int repeats() {
    return full ? 3 : 1;
  }

  /** Saves an input beside the workloads. */
  Path write(String name, String text) {
    return Run.write(Run.ROOT.resolve("tests/target/workloads").resolve(name), text);
  }

  /** With an empty cache. */
  static Editor server(String llvm) {
    emptyCache();
    return serverWithCache(llvm);
  }

  static Editor serverWithCache(String llvm) {
    var command = new ProcessBuilder(LAUNCHER.toString(), "lsp");
    command.environment().put("XDG_CACHE_HOME", CACHE.toString());
    return new Editor(command, Map.of("llvm", llvm), List.of());
  }

  static void emptyCache() {
    Scratch.delete(CACHE);
  }

  /** In megabytes; 0 where the system does not say. */
  static double memory(ProcessHandle process, String field) {
    try {
      var status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
      var amount = Pattern.compile(field + ":\\s*(\\d+) kB").matcher(status);
      return amount.find() ? Long.parseLong(amount.group(1)) / 1024.0 : 0;
    } catch (IOException ended) {
      return 0;
    }
  }

  static int header(String text, String function) {
    return Pattern.compile("(?m)^define [^\\n]*" + Pattern.quote(function))
        .matcher(text)
        .results()
        .findFirst()
        .orElseThrow()
        .start();
  }
}
