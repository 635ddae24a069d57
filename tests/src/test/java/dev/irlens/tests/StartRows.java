package dev.irlens.tests;

import static dev.irlens.tests.BenchmarkRig.COROUTINE;
import static dev.irlens.tests.BenchmarkRig.LAUNCHER;
import static dev.irlens.tests.BenchmarkRig.header;
import static dev.irlens.tests.BenchmarkRig.server;
import static dev.irlens.tests.Timing.median;
import static dev.irlens.tests.Timing.millisSince;
import static dev.irlens.tests.Timing.percentile;
import static dev.irlens.tests.Timing.row;
import static dev.irlens.tests.Timing.rowInTurns;
import static dev.irlens.tests.Timing.times;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;

/** The benchmark's rows on starting. */
record StartRows(BenchmarkRig rig) {
  void start() {
    var text = Run.read(rig.tasks());
    int callee = text.indexOf("@_Z", text.indexOf("  call ", header(text, COROUTINE)));
    var place = new Buffer(null, "", text).position(callee);
    var times = new ArrayList<Double>();
    for (int i = 0; i < rig.repeats() + 2; i++) {
      long start = System.nanoTime();
      try (var editor = server("22")) {
        var buffer = editor.open(rig.tasks().toUri().toString(), text);
        assertThat(buffer.request("documentSymbol")).isNotEmpty();
        assertThat(buffer.request("definition", "position", place)).isNotEmpty();
        times.add(millisSince(start));
      }
    }
    row(
        "Server start to outline and definition, median; llvm-as",
        percentile(times, 50),
        median(rig.repeats() + 2, () -> Run.of("llvm-as-22", "-disable-output", rig.tasks()).ok()));
  }

  void small() {
    var file = Run.example("dead-code.ll");
    rowInTurns(
        "irlens check on a small file, median; irlens --version",
        rig.full() ? 31 : 3,
        () -> Run.of(LAUNCHER, "check", "--llvm", "22", file).ok(),
        () -> Run.of(LAUNCHER, "--version").ok());
  }
}
