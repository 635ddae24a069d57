package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Measures the real server over stdio, and each baseline in the same run. Its one argument is
 * {@code full} or {@code smoke}.
 */
public final class Benchmark {
  private static final Path LAUNCHER = Run.ROOT.resolve("bin/irlens");
  private static final String KERNEL = "@gemm_fits(";
  private static final String COROUTINE = "@_Z9fibonaccii(";

  private final boolean full;
  private final Path tasks;
  private final Path kernels;
  private final int keystrokes;
  private final int repeats;

  private Benchmark(boolean full) {
    this.full = full;
    tasks = Workloads.get(full ? "tasks-large.ll" : "tasks.ll");
    kernels = Workloads.get(full ? "gemm-amdgcn-large.ll" : "gemm-amdgcn.ll");
    keystrokes = full ? 200 : 4;
    repeats = full ? 3 : 1;
  }

  public static void main(String[] arguments) {
    var benchmark = new Benchmark(arguments[0].equals("full"));
    // The first run of each kind builds and archives classes.
    Run.of(LAUNCHER, "--version").ok();
    server("22").close();
    System.out.println("| Measure | irlens | Baseline | Ratio |\n|---|--:|--:|--:|");
    var parts = new LinkedHashMap<String, Runnable>();
    parts.put("typing", benchmark::typing);
    parts.put("codegen", benchmark::codegen);
    parts.put("frame", benchmark::frame);
    parts.put("start", benchmark::start);
    parts.put("check", benchmark::check);
    parts.put("peer", benchmark::peer);
    parts.forEach(
        (name, part) -> {
          if (arguments.length == 1 || List.of(arguments).contains(name)) {
            part.run();
          }
        });
  }

  private void typing() {
    double parse = median(repeats + 2, () -> Run.of("llvm-as-22", "-disable-output", tasks).ok());
    var text = Run.read(tasks);
    double first;
    try (var editor = server("22")) {
      var buffer = editor.open(tasks);
      buffer.settled();
      first = percentile(type(buffer, COROUTINE, keystrokes), 95);
      row(
          "Keystroke to model diagnostics, p95, " + tasks.getFileName() + "; llvm-as",
          first,
          parse);
      var place =
          buffer.position(
              text.indexOf(", ptr %", text.indexOf("  store ", header(text, COROUTINE))) + 7);
      for (var method : List.of("hover", "definition", "completion")) {
        assertThat(buffer.request(method, "position", place)).isNotEmpty();
        row(
            method + ", p95; the first row",
            percentile(times(keystrokes, () -> buffer.request(method, "position", place)), 95),
            first);
      }
      type(buffer, COROUTINE, 4 * keystrokes);
      buffer.settled();
      heap(editor, text, "after " + 5 * keystrokes + " edits");
    }
    int length = full ? 20_000 : 200;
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
          percentile(type(buffer, "@block(", keystrokes), 95),
          first);
    }
    var huge = enlarged(text, full ? 10 : 2);
    try (var editor = server("22")) {
      var buffer = editor.open(huge);
      buffer.next(any -> true);
      row(
          "The same at " + huge.lines().count() + " lines; the first row",
          percentile(type(buffer, COROUTINE, keystrokes), 95),
          first);
      // An error keeps LLVM's input and output out of the heap.
      buffer.send(Map.of("start", buffer.position(0), "end", buffer.position(0)), "?").settled();
      heap(editor, huge, "at " + huge.lines().count() + " lines");
    }
  }

  private void codegen() {
    double whole = median(1, () -> PlainTools.compile(kernels));
    var alone =
        Run.write(
            kernels.resolveSibling("kernel.ll"),
            Run.of("llvm-extract-22", "-S", "--func=gemm_fits", kernels).ok().out());
    double own = median(9, () -> PlainTools.compile(alone));
    for (var llvm : List.of("22", "bundled")) {
      try (var editor = server(llvm)) {
        // The bundled LLVM 20 lacks the newest attributes.
        var text = Run.read(kernels);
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
                + kernels.getFileName(),
            time,
            whole);
        row("The same; opt and llc on that kernel alone", time, own);
      }
    }
  }

  private void frame() {
    double whole = median(repeats, () -> Run.of("opt-22", "-O2", "-disable-output", tasks).ok());
    try (var editor = server("22")) {
      var buffer = editor.open(tasks);
      buffer.settled();
      row(
          "Edit in fibonacci to its frame, median; opt -O2",
          percentile(results(buffer, COROUTINE, "Frame: "), 50),
          whole);
    }
  }

  private void start() {
    var text = Run.read(tasks);
    int callee = text.indexOf("@_Z", text.indexOf("  call ", header(text, COROUTINE)));
    var place = new Buffer(null, "", text).position(callee);
    var times = new ArrayList<Double>();
    for (int i = 0; i < repeats + 2; i++) {
      long start = System.nanoTime();
      try (var editor = server("22")) {
        var buffer = editor.open(tasks.toUri().toString(), text);
        assertThat(buffer.request("documentSymbol")).isNotEmpty();
        assertThat(buffer.request("definition", "position", place)).isNotEmpty();
        times.add(millisSince(start));
      }
    }
    row(
        "Server start to outline and definition, median; llvm-as",
        percentile(times, 50),
        median(repeats + 2, () -> Run.of("llvm-as-22", "-disable-output", tasks).ok()));
  }

  private void check() {
    for (var file : List.of(tasks, kernels)) {
      row(
          "irlens check " + file.getFileName() + "; opt and llc",
          median(1, () -> Run.of(LAUNCHER, "check", "--llvm", "22", file).ok()),
          median(1, () -> PlainTools.compile(file)));
    }
  }

  private void peer() {
    if (Needs.find("mlir-lsp-server").isEmpty()) {
      System.out.println("| mlir-lsp-server is not installed | | | |");
      return;
    }
    var module = Run.of(Needs.tool("mlir-translate"), "--import-llvm", tasks).ok().out();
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
                full ? 5 : 1,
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

  /** Makes edits that no cache has seen, and waits for the publication after the model's. */
  private List<Double> results(Buffer buffer, String function, String lens) {
    var start = buffer.position(buffer.text().indexOf("\n  ", header(buffer.text(), function)) + 1);
    var times = new ArrayList<Double>();
    for (int i = 0; i < (full ? 21 : 2); i++) {
      pause(700);
      long sent = System.nanoTime();
      buffer
          .send(
              Map.of(
                  "start",
                  start,
                  "end",
                  Map.of("line", start.get("line") + Math.min(i, 1), "character", 0)),
              "  store volatile i32 " + (1000 + i) + ", ptr addrspace(1) null\n")
          .next(any -> true);
      times.add((buffer.next(any -> true).nanos() - sent) / 1e6);
      assertThat(buffer.request("codeLens"))
          .anyMatch(
              each ->
                  each.at("/command/title").asText().startsWith(lens)
                      && Math.abs(each.at("/range/start/line").asInt() - start.get("line")) < 3);
    }
    return times;
  }

  /** Copies of a module in one file, each with globals, comdats and metadata of its own. */
  private static String enlarged(String text, int copies) {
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

  private static Editor server(String llvm) {
    return new Editor(
        new ProcessBuilder(LAUNCHER.toString(), "lsp"), Map.of("llvm", llvm), List.of());
  }

  private static int header(String text, String function) {
    return Pattern.compile("(?m)^define [^\\n]*" + Pattern.quote(function))
        .matcher(text)
        .results()
        .findFirst()
        .orElseThrow()
        .start();
  }

  private static void row(String measure, double own, double baseline) {
    System.out.printf(
        "| %s | %.1f ms | %.1f ms | %s |%n",
        measure,
        own,
        baseline,
        own < baseline ? "1/%.1f".formatted(baseline / own) : "%.1f×".formatted(own / baseline));
  }

  private static double median(int count, Runnable work) {
    return percentile(times(count, work), 50);
  }

  private static List<Double> times(int count, Runnable work) {
    return IntStream.range(0, count)
        .mapToObj(
            any -> {
              long start = System.nanoTime();
              work.run();
              return millisSince(start);
            })
        .toList();
  }

  private static double percentile(List<Double> times, int percent) {
    return times.stream().sorted().toList().get((times.size() * percent - 1) / 100);
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }

  private static void pause(long millis) {
    java.util.concurrent.locks.LockSupport.parkNanos(millis * 1_000_000);
  }
}
