package dev.irlens.tests;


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

  static Editor server(String llvm) {
    return new Editor(
        new ProcessBuilder(LAUNCHER.toString(), "lsp"), Map.of("llvm", llvm), List.of());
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
