package dev.irlens.tests;

import static dev.irlens.tests.BenchmarkRig.LAUNCHER;
import static dev.irlens.tests.Timing.median;
import static dev.irlens.tests.Timing.row;
import static dev.irlens.tests.Timing.times;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;

/** The benchmark's rows on how time and memory follow the size of the input. */
record GrowthRows(BenchmarkRig rig) {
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
