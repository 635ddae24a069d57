package dev.irlens.tests;

import static dev.irlens.tests.BenchmarkRig.COROUTINE;
import static dev.irlens.tests.BenchmarkRig.KERNEL;
import static dev.irlens.tests.BenchmarkRig.header;
import static dev.irlens.tests.BenchmarkRig.server;
import static dev.irlens.tests.Timing.median;
import static dev.irlens.tests.Timing.pause;
import static dev.irlens.tests.Timing.percentile;
import static dev.irlens.tests.Timing.row;
import static dev.irlens.tests.Timing.times;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The benchmark's rows on the time from an edit to LLVM's answer. */
record EditRows(BenchmarkRig rig) {
  void codegen() {
    double whole = median(1, () -> PlainTools.compile(rig.kernels()));
    var alone =
        Run.write(
            rig.kernels().resolveSibling("kernel.ll"),
            Run.of("llvm-extract-22", "-S", "--func=gemm_fits", rig.kernels()).ok().out());
    double own = median(9, () -> PlainTools.compile(alone));
    for (var llvm : List.of("22", "bundled")) {
      try (var editor = server(llvm)) {
        // The bundled LLVM 20 lacks the newest attributes.
        var text = Run.read(rig.kernels());
        var buffer =
            editor.open(
                llvm.equals("22")
                    ? text
                    : text.replaceAll(
                        " captures\\([^)]*\\)| nocreateundeforpoison|, target_mem\\d: none|, errnomem: \\w+",
                        ""));
        assertThat(buffer.settled()).noneMatch(each -> each.path("severity").asInt() == 1);
        double time = percentile(results(buffer, KERNEL, "gfx1100: "), 50);
        row(
            "Edit in a small kernel to its codegen result, median, LLVM "
                + llvm
                + "; opt and llc on "
                + rig.kernels().getFileName(),
            time,
            whole);
        row("The same; opt and llc on that kernel alone", time, own);
      }
    }
  }

  /** A small file's edits, alone and while the large one is compiled again and again. */
  void sharing() {
    var small = Run.of("llvm-extract-22", "-S", "--func=gemm_fits", rig.kernels()).ok().out();
    var large = Run.read(rig.kernels());
    try (var editor = server("22")) {
      var buffer = editor.open(small);
      buffer.settled();
      int count = rig.full() ? 21 : 2;
      double alone =
          percentile(
              IntStream.range(0, count)
                  .mapToObj(i -> result(buffer, KERNEL, "gfx1100: ", i))
                  .toList(),
              50);
      var times = new ArrayList<Double>();
      int edits = count;
      while (times.size() < count) {
        // Each part holds the name of the source, so with a new one none is in the cache.
        var other =
            editor.open(large.replace("source_filename = \"", "source_filename = \"" + edits));
        other.next(any -> true);
        // An edit that ends after the large file's work does not count.
        do {
          double time = result(buffer, KERNEL, "gfx1100: ", edits++);
          if (!rig.full() || !other.hasSettled()) {
            times.add(time);
          }
        } while (!other.hasSettled() && times.size() < count);
        other.close();
      }
      row(
          "Edit in a small kernel while another file compiles "
              + rig.kernels().getFileName()
              + ", median; the same edit alone",
          percentile(times, 50),
          alone);
      row("The same, the slowest; the same edit alone, median", percentile(times, 100), alone);
    }
  }

  /** One server sees the large file for the first time, after edits, again, and closed. */
  void settling() {
    double whole = median(1, () -> PlainTools.compile(rig.kernels()));
    var name = rig.kernels().getFileName();
    try (var editor = server("22")) {
      long start = System.nanoTime();
      var buffer = editor.open(rig.kernels());
      row("Opening " + name + " to its figures; opt and llc", figures(buffer, start), whole);
      buffer.settled();
      var times = new ArrayList<Double>();
      for (int i = 0; i < rig.repeats(); i++) {
        double first = result(buffer, KERNEL, "gfx1100: ", i);
        times.add(first + median(1, buffer::settled));
      }
      row(
          "Edit in a small kernel until all is final, median; opt and llc",
          percentile(times, 50),
          whole);
      buffer.close();
      start = System.nanoTime();
      buffer = editor.open(rig.kernels());
      row("Reopening it to its figures; opt and llc", figures(buffer, start), whole);
      buffer.settled();
      var busy = memory(editor);
      buffer.close();
      pause(rig.full() ? 6000 : 0);
      System.out.printf(
          "| Memory of the server and its spare tools once it is closed; before | %s | %s | |%n",
          memory(editor), busy);
    }
    try (var editor = BenchmarkRig.serverWithCache("22")) {
      long start = System.nanoTime();
      row(
          "Reopening it in a new server; opt and llc",
          figures(editor.open(rig.kernels()), start),
          whole);
    }
  }

  private static double figures(Buffer buffer, long start) {
    while (true) {
      buffer.next(any -> true);
      if (buffer.lenses().stream().anyMatch(lens -> lens.startsWith("gfx1100: "))) {
        return Timing.millisSince(start);
      }
    }
  }

  private static String memory(Editor editor) {
    return "%.0f + %.0f MB"
        .formatted(
            BenchmarkRig.memory(editor.process.toHandle(), "VmRSS"),
            editor
                .process
                .descendants()
                .mapToDouble(each -> BenchmarkRig.memory(each, "VmRSS"))
                .sum());
  }

  void frame() {
    double whole =
        median(rig.repeats(), () -> Run.of("opt-22", "-O2", "-disable-output", rig.tasks()).ok());
    try (var editor = server("22")) {
      var buffer = editor.open(rig.tasks());
      buffer.settled();
      row(
          "Edit in fibonacci to its frame, median; opt -O2",
          percentile(results(buffer, COROUTINE, "Frame: "), 50),
          whole);
    }
  }

  /** Makes edits that no cache has seen, and waits for the publication after the model's. */
  private List<Double> results(Buffer buffer, String function, String lens) {
    return IntStream.range(0, rig.full() ? 21 : 2)
        .mapToObj(i -> result(buffer, function, lens, i))
        .toList();
  }

  /** The first edit adds a line, and the later ones replace it. */
  private static double result(Buffer buffer, String function, String lens, int number) {
    var start = buffer.position(buffer.text().indexOf("\n  ", header(buffer.text(), function)) + 1);
    var end = Map.of("line", start.get("line") + Math.min(number, 1), "character", 0);
    pause(700);
    long sent = System.nanoTime();
    buffer
        .send(
            Map.of("start", start, "end", end),
            "  store volatile i32 " + (1000 + number) + ", ptr addrspace(1) null\n")
        .next(any -> true);
    double millis = (buffer.next(any -> true).nanos() - sent) / 1e6;
    assertThat(buffer.request("codeLens"))
        .anyMatch(
            each ->
                each.at("/command/title").asText().startsWith(lens)
                    && Math.abs(each.at("/range/start/line").asInt() - start.get("line")) < 3);
    return millis;
  }
}
