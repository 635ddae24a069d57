package dev.irlens.codegen;

import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.codegen.occupancy.OccupancyFindings;
import dev.irlens.codegen.spill.SpillFindings;
import dev.irlens.model.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.List;

/** The figures in the output of {@code llc}, and what they lead to. */
public record Measurement(
    List<Resources> resources, List<Spill> spills, List<Diagnostic> diagnostics) {
  public static final Measurement NOTHING = new Measurement(List.of(), List.of(), List.of());

  public static Measurement of(Job job, Tally tally, long largestQuietStack) {
    var compilation = tally.compilation().on(job);
    var resources = tally.resources();
    var diagnostics = new ArrayList<>(Objections.place(tally.objections(), compilation));
    if (job.target().backend() instanceof Gpu gpu) {
      var kernels = new OccupancyFindings(job, gpu);
      resources.forEach(each -> diagnostics.addAll(kernels.of(each)));
    }
    var findings = new SpillFindings(compilation, resources, largestQuietStack);
    diagnostics.addAll(findings.diagnostics());
    return new Measurement(resources, findings.spills(), diagnostics);
  }
}
