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
    var times = new ArrayList<Double>();
    var ofFile = new ArrayList<Double>();
    var ofKernel = new ArrayList<Double>();
    try (var editor = BenchmarkRig.server("22")) {
      for (int i = 0; i < (rig.full() ? 9 : 1); i++) {
        // Each part of the module has this line, so none is in a cache.
        var origin = "source_filename = \"" + System.nanoTime();
        var buffer = editor.open(Run.read(file).replace("source_filename = \"", origin));
        buffer.settled();
        long start = System.nanoTime();
        var passes = buffer.command("passList", "function", KERNEL).path("passes");
        times.add((System.nanoTime() - start) / 1e6);
        assertThat(passes).anyMatch(pass -> pass.path("pass").asText().startsWith("Greedy"));
        buffer.close();
        // In turns, as the speed of shared cores drifts.
        ofFile.add(Timing.median(1, () -> PlainTools.compile(file)));
        ofKernel.add(Timing.median(1, () -> PlainTools.compile(alone)));
      }
    }
    double time = Timing.percentile(times, 50);
    Timing.row(
        "The list of passes of " + KERNEL + ", median; opt and llc on its file",
        time,
        Timing.percentile(ofFile, 50));
    Timing.row("The same; opt and llc on that kernel alone", time, Timing.percentile(ofKernel, 50));
  }
}
