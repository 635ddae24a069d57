package dev.irlens.server.query;

import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.MirModel;
import dev.irlens.server.analysis.Run;
import java.util.List;

/** Finds the runs of machine IR that a command means. A broken function stands in no way. */
public final class MirRuns {
  private MirRuns() {}

  /** At least one. */
  public static List<Run> picked(Queries queries, RunPicker picker) {
    var refusal = MirModel.refusal(queries.snapshot());
    if (refusal.isPresent()) {
      throw new ToolException(refusal.get().message());
    }
    var plan = queries.request().plan();
    var choices = plan.choices().isEmpty() ? plan.fallback() : plan.choices();
    var runs =
        Runs.of(queries, plan, choices, MirReports.toolchain(queries, plan)).only(picker.id());
    if (runs.entries().isEmpty()) {
      throw new ToolException(runs.refused().get(0).reason().message());
    }
    return runs.entries().stream().map(Runs.Entry::run).toList();
  }
}
