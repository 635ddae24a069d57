package dev.irlens.tests;

import static dev.irlens.tests.BenchmarkRig.LAUNCHER;
import static dev.irlens.tests.Timing.rowInTurns;

import java.nio.file.Path;
import java.util.List;

/** The benchmark's rows on {@code irlens check}. */
record CheckRows(BenchmarkRig rig) {

  private static final String NO_VERIFIER = "--llc-flag=-verify-machineinstrs=0";

  void check() {
    for (var file : List.of(rig.tasks(), rig.kernels())) {
      besidePlainTools(file.getFileName().toString(), file);
      if (rig.full()) {
        besidePlainTools("without the machine verifier", file, NO_VERIFIER);
      }
    }
  }

  void cache() {
    for (var file : rig.full() ? List.of(rig.tasks(), rig.kernels()) : List.of(rig.kernels())) {
      BenchmarkRig.emptyCache();
      Runnable check =
          () -> Run.of(LAUNCHER, "check", "--llvm", "22", "--cache", BenchmarkRig.CACHE, file).ok();
      check.run();
      rowInTurns(
          "irlens check --cache on " + file.getFileName() + ", unchanged; opt and llc",
          rig.repeats(),
          check,
          () -> PlainTools.compile(file));
    }
  }

  /** What makes the machine verifier take the square of a function's length. */
  void longFunctions() {
    int blocks = rig.full() ? 8_000 : 20;
    int calls = rig.full() ? 40_000 : 20;
    besidePlainTools(
        "on one function of " + blocks + " blocks", rig.write("blocks.ll", Shapes.blocks(blocks)));
    besidePlainTools(
        "on one function of " + calls + " calls", rig.write("calls.ll", Shapes.calls(calls)));
  }

  private void besidePlainTools(String name, Path file, Object... options) {
    rowInTurns(
        "irlens check " + name + "; opt and llc",
        rig.full() ? 5 : 1,
        () -> Run.of(LAUNCHER, "check", "--llvm", "22", options, file).ok(),
        () -> PlainTools.compile(file));
  }
}
