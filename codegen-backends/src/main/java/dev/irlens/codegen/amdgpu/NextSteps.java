package dev.irlens.codegen.amdgpu;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Tuning;
import dev.irlens.model.ir.Quoted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Confirms steps to a higher occupancy by compiling. */
final class NextSteps {
  private NextSteps() {}

  /**
   * An amount stands if LLVM gives a kernel of that amount just the expected occupancy. A change of
   * attributes also changes the registers, so it is made to the kernel itself.
   */
  static Map<String, Occupancy.Step> confirm(List<Resources> kernels, Job job) {
    var probed = new LinkedHashMap<String, Residency.Explained>();
    var tuned = new LinkedHashMap<Resources, Occupancy.Step>();
    var tunings = new ArrayList<Tuning>();
    for (var kernel : kernels) {
      var header = new Header(job.snapshot(), requireNonNull(kernel.function()));
      var found = Residency.explain(job.target(), header, kernel.figures()).orElse(null);
      var step = found == null ? null : found.occupancy().next();
      if (found == null || step == null) {
        continue;
      } else if (found.probe() != null) {
        probed.put(kernel.symbol(), found);
        continue;
      }
      var own = tuningsFor(step, header);
      if (!own.isEmpty()) {
        tuned.put(kernel, step);
        tunings.addAll(own);
      }
    }
    var steps = new HashMap<>(tuned.isEmpty() ? Map.of() : tried(tuned, job.tuned(tunings)));
    var waves =
        Probe.compile(
            probed.values().stream().map(each -> requireNonNull(each.probe())).distinct().toList(),
            job);
    probed.forEach(
        (symbol, found) -> {
          var step = requireNonNull(found.occupancy().next());
          if (waves.getOrDefault(found.probe(), 0L) == step.resident()) {
            steps.put(symbol, step);
          }
        });
    return steps;
  }

  private static List<Tuning> tuningsFor(Occupancy.Step step, Header header) {
    var size = step.bounds().get(Occupancy.Limit.WORK_GROUP_SIZE);
    if (size == null) {
      return List.of(
          new Tuning.Attributes(header.function(), List.of(), List.of(Quoted.of(Launch.WAVES))));
    }
    return Candidates.exactSize(header, size.intValue()).map(Candidate::tunings).orElse(List.of());
  }

  private static Map<String, Occupancy.Step> tried(Map<Resources, Occupancy.Step> tuned, Job job) {
    var after = new HashMap<String, Long>();
    for (var each : job.compile().success().map(Compilation::resources).orElse(List.of())) {
      after.put(each.symbol(), each.orZero(Figure.OCCUPANCY));
    }
    var steps = new HashMap<String, Occupancy.Step>();
    tuned.forEach(
        (kernel, step) -> {
          long waves = after.getOrDefault(kernel.symbol(), 0L);
          if (waves > kernel.orZero(Figure.OCCUPANCY)) {
            steps.put(kernel.symbol(), new Occupancy.Step(waves, step.bounds(), step.condition()));
          }
        });
    return steps;
  }
}
