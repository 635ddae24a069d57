package dev.irlens.tests;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Takes and prints the times of the benchmark, in milliseconds. */
final class Timing {
  private Timing() {}

  static void row(String measure, double own, double baseline) {
    row(measure, own, baseline, own / baseline);
  }

  /** The speed of shared cores drifts, so each time is set against the baseline's next to it. */
  static void rowInTurns(String measure, int count, Runnable own, Runnable baseline) {
    var ownTimes = new ArrayList<Double>();
    var baselineTimes = new ArrayList<Double>();
    var ratios = new ArrayList<Double>();
    for (int i = 0; i < count; i++) {
      ownTimes.addAll(times(1, own));
      baselineTimes.addAll(times(1, baseline));
      ratios.add(ownTimes.get(i) / baselineTimes.get(i));
    }
    row(measure, percentile(ownTimes, 50), percentile(baselineTimes, 50), percentile(ratios, 50));
  }

  private static void row(String measure, double own, double baseline, double ratio) {
    var written = ratio < 0.1 ? "1/%.0f".formatted(1 / ratio) : "%.2f".formatted(ratio);
    System.out.printf("| %s | %.1f ms | %.1f ms | %s |%n", measure, own, baseline, written);
  }

  static double median(int count, Runnable work) {
    return percentile(times(count, work), 50);
  }

  static List<Double> times(int count, Runnable work) {
    return IntStream.range(0, count)
        .mapToObj(
            any -> {
              long start = System.nanoTime();
              work.run();
              return millisSince(start);
            })
        .toList();
  }

  static double percentile(List<Double> times, int percent) {
    return times.stream().sorted().toList().get((times.size() * percent - 1) / 100);
  }

  static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }

  static void pause(long millis) {
    java.util.concurrent.locks.LockSupport.parkNanos(millis * 1_000_000);
  }
}
