package dev.irlens.tests;

import static dev.irlens.tests.BenchmarkRig.LAUNCHER;
import static dev.irlens.tests.Timing.median;
import static dev.irlens.tests.Timing.row;
import static dev.irlens.tests.Timing.times;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The benchmark's rows on how time and memory follow the size of the input. */
record GrowthRows(BenchmarkRig rig) {
  /** All of {@code check}, on inputs that are large in one way. */
  void scaling() {
    tenfold("functions", Shapes::functions, 2_000);
    if (rig.full()) {
      tenfold("lines in one block", Shapes::block, 10_000);
      tenfold("blocks", Shapes::blocks, 800);
      tenfold("nested types", Shapes::types, 2_000);
    }
  }

  private void tenfold(String what, IntFunction<String> shape, int fullSize) {
    int size = rig.full() ? fullSize : 2;
    var small = cost(rig.write("shape.ll", shape.apply(size)));
    var large = cost(rig.write("shape.ll", shape.apply(10 * size)));
    row("irlens check on " + 10 * size + " " + what + "; on a tenth", large.millis, small.millis);
    System.out.printf(
        "| Its peak memory, with its tools; on a tenth | %.0f MB | %.0f MB | %.1f× |%n",
        large.megabytes, small.megabytes, large.megabytes / small.megabytes);
  }

  private record Cost(double millis, double megabytes) {}

  private static Cost cost(Path file) {
    long start = System.nanoTime();
    Process check;
    try {
      check =
          new ProcessBuilder(Run.words(LAUNCHER, "check", "--llvm", "22", file))
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    double peak = 0;
    while (check.isAlive()) {
      var all = Stream.concat(Stream.of(check.toHandle()), check.descendants());
      peak = Math.max(peak, all.mapToDouble(each -> BenchmarkRig.memory(each, "VmRSS")).sum());
      Timing.pause(50);
    }
    assertThat(check.exitValue()).isZero();
    return new Cost(Timing.millisSince(start), peak);
  }

  /** The model stage, under a heap of eight times the text and 100 MB for the JVM's own. */
  void growth() {
    var text = Run.read(rig.tasks());
    for (int copies : rig.full() ? List.of(4, 8, 16) : List.of(2)) {
      var file =
          Run.write(rig.tasks().resolveSibling("enlarged.ll"), Workloads.enlarged(text, copies));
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
                        rig.tasks().resolveSibling("lopsided" + factor + ".ll"),
                        Workloads.lopsided(factor * (rig.full() ? 25_000 : 100))))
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
}
