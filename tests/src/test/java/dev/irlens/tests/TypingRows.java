package dev.irlens.tests;

import static dev.irlens.tests.BenchmarkRig.COROUTINE;
import static dev.irlens.tests.BenchmarkRig.header;
import static dev.irlens.tests.BenchmarkRig.server;
import static dev.irlens.tests.Timing.median;
import static dev.irlens.tests.Timing.pause;
import static dev.irlens.tests.Timing.percentile;
import static dev.irlens.tests.Timing.row;
import static dev.irlens.tests.Timing.times;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The benchmark's rows on keystrokes, and on what the server holds after them. */
record TypingRows(BenchmarkRig rig) {
  void typing() {
    double parse =
        median(rig.repeats() + 2, () -> Run.of("llvm-as-22", "-disable-output", rig.tasks()).ok());
    var text = Run.read(rig.tasks());
    double first;
    try (var editor = server("22")) {
      var buffer = editor.open(rig.tasks());
      buffer.settled();
      first = percentile(type(buffer, COROUTINE, keystrokes()), 95);
      row(
          "Keystroke to model diagnostics, p95, " + rig.tasks().getFileName() + "; llvm-as",
          first,
          parse);
      var place =
          buffer.position(
              text.indexOf(", ptr %", text.indexOf("  store ", header(text, COROUTINE))) + 7);
      for (var method : List.of("hover", "definition", "completion")) {
        assertThat(buffer.request(method, "position", place)).isNotEmpty();
        row(
            method + ", p95; the first row",
            percentile(times(keystrokes(), () -> buffer.request(method, "position", place)), 95),
            first);
      }
      row(
          "Keystroke in the name of a function, p95; the first row",
          percentile(rename(buffer), 95),
          first);
      type(buffer, COROUTINE, 3 * keystrokes());
      buffer.settled();
      idle(editor);
      heap(editor, text, "after " + 5 * keystrokes() + " edits");
    }
    int length = rig.full() ? 20_000 : 200;
    var block =
        IntStream.range(0, length)
            .mapToObj(i -> "  %v" + (i + 1) + " = add i32 %v" + i + ", " + i + "\n")
            .collect(
                joining("", "define i32 @block(i32 %v0) {\n", "  ret i32 %v" + length + "\n}\n"));
    try (var editor = server("22")) {
      var buffer = editor.open(block);
      buffer.settled();
      row(
          "The same in one block of " + length + " lines; the first row",
          percentile(type(buffer, "@block(", keystrokes()), 95),
          first);
    }
    var huge = Workloads.enlarged(text, rig.full() ? 10 : 2);
    try (var editor = server("22")) {
      var buffer = editor.open(huge);
      buffer.next(any -> true);
      row(
          "The same at " + huge.lines().count() + " lines; the first row",
          percentile(type(buffer, COROUTINE, keystrokes()), 95),
          first);
      // An error keeps LLVM's input and output out of the heap.
      buffer.send(Map.of("start", buffer.position(0), "end", buffer.position(0)), "?").settled();
      heap(editor, huge, "at " + huge.lines().count() + " lines");
    }
  }

  void peer() {
    if (Needs.find("mlir-lsp-server").isEmpty()) {
      System.out.println("| mlir-lsp-server is not installed | | | |");
      return;
    }
    var module = Run.of(Needs.tool("mlir-translate"), "--import-llvm", rig.tasks()).ok().out();
    var editor =
        new Editor(
            new ProcessBuilder(Needs.tool("mlir-lsp-server").toString()), Map.of(), List.of());
    var buffer = editor.open("file:///tasks.mlir", module);
    var place = buffer.position(module.indexOf("llvm.func " + COROUTINE) + 1);
    buffer.request("hover", "position", place);
    // It takes only whole texts, and answers in order, so the hover comes back once the edit's
    // diagnostics are out.
    var version = new AtomicInteger(1);
    double time =
        percentile(
            times(
                rig.full() ? 5 : 1,
                () -> {
                  var document = Map.of("uri", buffer.uri, "version", version.incrementAndGet());
                  editor.tell(
                      "textDocument/didChange",
                      Map.of(
                          "textDocument",
                          document,
                          "contentChanges",
                          List.of(Map.of("text", module + " ".repeat(version.get())))));
                  assertThat(buffer.request("hover", "position", place).isNull()).isFalse();
                }),
            50);
    editor.process.destroyForcibly();
    System.out.printf(
        "| Keystroke to diagnostics in mlir-lsp-server, median, on the same module | | %.0f ms | |%n",
        time);
  }

  /**
   * Types an instruction and takes it back, a key at a time, and lets LLVM start whenever the text
   * is valid.
   */
  private static List<Double> type(Buffer buffer, String function, int count) {
    var line = "  %typed = add i32 1, 2\n";
    var start = buffer.position(buffer.text().indexOf("\n  ", header(buffer.text(), function)) + 1);
    IntFunction<Map<String, Integer>> at =
        column -> Map.of("line", start.get("line"), "character", column);
    var times = new ArrayList<Double>();
    while (times.size() < count) {
      buffer.send(Map.of("start", start, "end", start), "\n").next(any -> true);
      for (int i = 0; i < line.length() - 1; i++) {
        long sent = System.nanoTime();
        times.add(
            (buffer
                        .send(
                            Map.of("start", at.apply(i), "end", at.apply(i)),
                            line.substring(i, i + 1))
                        .next(any -> true)
                        .nanos()
                    - sent)
                / 1e6);
        pause(10);
      }
      // Digits keep the text valid, so each of these keys meets the background work of the one
      // before.
      for (int i = line.length() - 1; i < line.length() + 3; i++) {
        pause(120);
        long sent = System.nanoTime();
        times.add(
            (buffer
                        .send(
                            Map.of("start", at.apply(i), "end", at.apply(i)),
                            "" + times.size() % 10)
                        .next(any -> true)
                        .nanos()
                    - sent)
                / 1e6);
      }
      buffer
          .send(
              Map.of("start", start, "end", Map.of("line", start.get("line") + 1, "character", 0)),
              "")
          .next(any -> true);
    }
    return times;
  }

  /** Each key defines another name, and leaves the old one undefined where it is used. */
  private List<Double> rename(Buffer buffer) {
    int offset = buffer.text().indexOf(COROUTINE, header(buffer.text(), COROUTINE)) + 1;
    var before = buffer.position(offset);
    var after = buffer.position(offset + 1);
    var times = new ArrayList<Double>();
    for (int i = 0; i < keystrokes(); i++) {
      pause(10);
      long sent = System.nanoTime();
      times.add(
          (buffer
                      .send(
                          Map.of("start", before, "end", i % 2 == 0 ? before : after),
                          i % 2 == 0 ? "x" : "")
                      .next(any -> true)
                      .nanos()
                  - sent)
              / 1e6);
    }
    return times;
  }

  private void idle(Editor editor) {
    Supplier<Duration> used =
        () ->
            Stream.concat(Stream.of(editor.process.toHandle()), editor.process.descendants())
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    long seconds = rig.full() ? 10 : 1;
    pause(200 * seconds);
    var before = used.get();
    pause(1000 * seconds);
    System.out.printf(
        "| CPU time of the idle server and its spare tools, in %d s | %d ms | | |%n",
        seconds, used.get().minus(before).toMillis());
  }

  private static void heap(Editor editor, String text, String when) {
    var jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    var total =
        Run.of(jcmd, editor.process.pid(), "GC.class_histogram")
            .ok()
            .out()
            .lines()
            .reduce((earlier, later) -> later)
            .orElseThrow()
            .split("\\s+");
    double kept = Long.parseLong(total[2]) / 1e6;
    System.out.printf(
        "| Heap kept %s; the text | %.0f MB | %.1f MB | %.1f× |%n",
        when, kept, text.length() / 1e6, kept * 1e6 / text.length());
  }

  private int keystrokes() {
    return rig.full() ? 200 : 4;
  }
}
