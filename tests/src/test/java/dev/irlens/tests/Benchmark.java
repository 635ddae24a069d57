package dev.irlens.tests;

import static dev.irlens.tests.Timing.median;
import static dev.irlens.tests.Timing.millisSince;
import static dev.irlens.tests.Timing.pause;
import static dev.irlens.tests.Timing.percentile;
import static dev.irlens.tests.Timing.row;
import static dev.irlens.tests.Timing.times;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
    parts.put("sharing", benchmark::sharing);
    parts.put("frame", benchmark::frame);
    parts.put("start", benchmark::start);
    parts.put("check", benchmark::check);
    parts.put("growth", benchmark::growth);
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
      row(
          "Keystroke in the name of a function, p95; the first row",
          percentile(rename(buffer), 95),
          first);
      type(buffer, COROUTINE, 3 * keystrokes);
      buffer.settled();
      idle(editor);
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
    var huge = Workloads.enlarged(text, full ? 10 : 2);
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

  /** A small file's edits, alone and while the large one is compiled again and again. */
  private void sharing() {
    var small = Run.of("llvm-extract-22", "-S", "--func=gemm_fits", kernels).ok().out();
    var large = Run.read(kernels);
    try (var editor = server("22")) {
      var buffer = editor.open(small);
      buffer.settled();
      int count = full ? 21 : 2;
      double alone =
          percentile(
              IntStream.range(0, count)
                  .mapToObj(i -> result(buffer, KERNEL, "gfx1100: ", i))
                  .toList(),
              50);
      var times = new ArrayList<Double>();
      while (times.size() < count) {
        var other = editor.open(large);
        other.next(any -> true);
        // An edit that ends after the large file's work does not count.
        do {
          double time = result(buffer, KERNEL, "gfx1100: ", count + times.size());
          if (!full || !other.hasSettled()) {
            times.add(time);
          }
        } while (!other.hasSettled() && times.size() < count);
        other.close();
      }
      row(
          "Edit in a small kernel while another file compiles "
              + kernels.getFileName()
              + ", median; the same edit alone",
          percentile(times, 50),
          alone);
      row("The same, the slowest; the same edit alone, median", percentile(times, 100), alone);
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

  /** The model stage, under a heap of eight times the text and 100 MB for the JVM's own. */
  private void growth() {
    var text = Run.read(tasks);
    for (int copies : full ? List.of(4, 8, 16) : List.of(2)) {
      var file = Run.write(tasks.resolveSibling("enlarged.ll"), Workloads.enlarged(text, copies));
      double megabytes = file.toFile().length() / 1e6;
      var command = new ProcessBuilder(Run.words(LAUNCHER, "check", "--stage", "model", file));
      command.environment().put("IRLENS_JAVA_OPTS", "-Xmx" + (int) (100 + 8 * megabytes) + "m");
      double time = median(1, () -> Run.of(command, "").ok());
      System.out.printf(
          "| irlens check --stage model on %.0f MB | %.1f s | | %.0f ms for each MB |%n",
          megabytes, time / 1000, time / megabytes);
      assertThat(file.toFile().delete()).isTrue();
    }
    var times =
        IntStream.of(1, 4)
            .mapToObj(
                factor ->
                    Run.write(
                        tasks.resolveSibling("lopsided" + factor + ".ll"),
                        Workloads.lopsided(factor * (full ? 25_000 : 100))))
            .map(
                file ->
                    median(
                        1,
                        () ->
                            assertThat(
                                    Run.of(
                                            LAUNCHER,
                                            "check",
                                            "--stage",
                                            "model",
                                            "--format",
                                            "json",
                                            file)
                                        .status())
                                .isEqualTo(1)))
            .toList();
    row(
        "The same on four times as many repeated and undefined names, phi entries and statements on one line; on the smaller file",
        times.get(1),
        times.get(0));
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

  /** Each key defines another name, and leaves the old one undefined where it is used. */
  private List<Double> rename(Buffer buffer) {
    int offset = buffer.text().indexOf(COROUTINE, header(buffer.text(), COROUTINE)) + 1;
    var before = buffer.position(offset);
    var after = buffer.position(offset + 1);
    var times = new ArrayList<Double>();
    for (int i = 0; i < keystrokes; i++) {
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
    long seconds = full ? 10 : 1;
    pause(200 * seconds);
    var before = used.get();
    pause(1000 * seconds);
    System.out.printf(
        "| CPU time of the idle server and its spare tools, in %d s | %d ms | | |%n",
        seconds, used.get().minus(before).toMillis());
  }

  /** Makes edits that no cache has seen, and waits for the publication after the model's. */
  private List<Double> results(Buffer buffer, String function, String lens) {
    return IntStream.range(0, full ? 21 : 2)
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
}
