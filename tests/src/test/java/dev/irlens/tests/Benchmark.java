package dev.irlens.tests;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Measures the real server over stdio, and each baseline in the same run. Its arguments are {@code
 * full} or {@code smoke}, and then the groups of rows to run, or none for all.
 */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] arguments) {
    var words = new ArrayList<>(List.of(arguments));
    words.remove("full");
    var groups = groups(new BenchmarkRig(!words.remove("smoke")));
    if (!groups.keySet().containsAll(words)) {
      throw new IllegalArgumentException("The groups of rows are " + groups.keySet() + ".");
    }
    // The first run builds, and archives the classes.
    Run.of(BenchmarkRig.LAUNCHER, "--version").ok();
    System.out.println("| Measure | irlens | Baseline | Ratio |\n|---|--:|--:|--:|");
    for (var name : words.isEmpty() ? groups.keySet() : words) {
      groups.get(name).run();
    }
  }

  private static Map<String, Runnable> groups(BenchmarkRig rig) {
    var groups = new LinkedHashMap<String, Runnable>();
    groups.put("typing", new TypingRows(rig)::typing);
    groups.put("codegen", new EditRows(rig)::codegen);
    groups.put("sharing", new EditRows(rig)::sharing);
    groups.put("settling", new EditRows(rig)::settling);
    groups.put("frame", new EditRows(rig)::frame);
    groups.put("passes", new TraceRows(rig)::list);
    groups.put("start", new StartRows(rig)::start);
    groups.put("small", new StartRows(rig)::small);
    groups.put("check", new CheckRows(rig)::check);
    groups.put("long", new CheckRows(rig)::longFunctions);
    groups.put("cache", new CheckRows(rig)::cache);
    groups.put("scaling", new GrowthRows(rig)::scaling);
    groups.put("growth", new GrowthRows(rig)::growth);
    groups.put("peer", new TypingRows(rig)::peer);
    return groups;
  }
}
