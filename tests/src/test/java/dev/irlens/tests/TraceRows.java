package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;

/** The benchmark's rows on the list of passes. */
record TraceRows(BenchmarkRig rig) {
  private static final String KERNEL = "gemm_spills";

  /** Each list is of a text that no cache has seen, once its findings are out. */
  void list() {
    var file = Workloads.get("gemm-amdgcn.ll");
    var alone =
        rig.write(
            "spills.ll", Run.of("llvm-extract-22", "-S", "--func=" + KERNEL, file).ok().out());
    double time;
    try (var editor = BenchmarkRig.server("22")) {
      var times = new ArrayList<Double>();
      for (int i = 0; i < (rig.full() ? 5 : 1); i++) {
        var buffer =
            editor.open(Run.read(file) + "@unseen" + System.nanoTime() + " = global i32 0\n");
        buffer.settled();
        long start = System.nanoTime();
        var passes = buffer.command("passList", "function", KERNEL).path("passes");
        times.add((System.nanoTime() - start) / 1e6);
        assertThat(passes).anyMatch(pass -> pass.path("pass").asText().startsWith("Greedy"));
        buffer.close();
      }
      time = Timing.percentile(times, 50);
    }
    Timing.row(
        "The list of passes of " + KERNEL + ", median; opt and llc on its file",
        time,
        Timing.median(rig.repeats(), () -> PlainTools.compile(file)));
    Timing.row(
        "The same; opt and llc on that kernel alone",
        time,
        Timing.median(rig.repeats(), () -> PlainTools.compile(alone)));
  }
}
