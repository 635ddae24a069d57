package dev.irlens.codegen.pressure;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Bench;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.codegen.backend.Reach;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Traced;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Takes the peak from the plain text, and its lines and values from an annotated copy. */
public final class PressureReader {
  private final Bench bench;
  private final Gpu gpu;
  private final Map<String, MachinePressure> plain;
  private final Traced traced;
  private final Map<String, MachinePressure> located;

  /** What stands in the way is thrown as a {@link ToolException}. */
  public PressureReader(Bench bench, Gpu gpu) {
    this.bench = bench;
    this.gpu = gpu;
    var job = bench.job();
    var module =
        job.pipeline()
            .prepare(job.snapshot(), job.extract().bytes(), job.llvm())
            .success()
            .orElseThrow(() -> new ToolException("opt fails on it"));
    plain = gpu.pressure(job, module, line -> Optional.empty());
    traced =
        Traced.of(job, job.extract())
            .orElseThrow(() -> new ToolException("the pipeline fails on an annotated copy"));
    var second = Extract.whole(traced.optimised()).annotate();
    located = gpu.pressure(job, second.bytes(), second::locatedIn);
  }

  /** None for a function that has no machine code of its own. */
  public Optional<Pressure> of(Resources resources) {
    var function = requireNonNull(resources.function());
    var truth = plain.get(resources.symbol());
    var copy = located.get(resources.symbol());
    var optimised = traced.optimised().function(function).map(Body::of).orElse(null);
    if (truth == null || copy == null || optimised == null) {
      return Optional.empty();
    }
    var places = new HashMap<Site, Optional<Site>>();
    var lines = new TreeMap<Integer, Pressure.Line>();
    Site peakAt = null;
    for (var point : copy.points()) {
      var site =
          point.site() == null
              ? null
              : places
                  .computeIfAbsent(point.site(), each -> place(each, function, optimised))
                  .orElse(null);
      if (site != null) {
        lines.merge(
            site.instruction(),
            new Pressure.Line(site, point.registers(), point.kinds()),
            PressureReader::higher);
        peakAt = peakAt == null && point.registers() == copy.most() ? site : peakAt;
      }
    }
    var snapshot = bench.job().snapshot();
    var inOptimised = copy.points().get(copy.peak()).site();
    var groups = new LiveGroups(traced, snapshot, function, inOptimised).of(copy.live());
    var suspects = new ArrayList<Site>();
    Optional.ofNullable(inOptimised)
        .flatMap(traced::origin)
        .ifPresent(origin -> suspects.add(origin.site()));
    groups.stream()
        .limit(1)
        .flatMap(group -> group.values().stream().limit(1))
        .forEach(suspects::add);
    var caveat =
        truth.most() == copy.most()
            ? ""
            : "The lines and values are those of an annotated copy, which peaks at "
                + copy.most()
                + ".";
    return Optional.of(
        new Pressure(
            function,
            gpu.registerName(),
            gpu.pressureSource(),
            gpu.limit(resources, new Header(traced.optimised(), function), bench.compilation())
                .orElse(null),
            truth.most(),
            peakAt,
            truth.inMemory(),
            List.copyOf(lines.values()),
            groups,
            Unrolling.around(suspects, snapshot, traced, optimised),
            (truth.caveat() + " " + caveat).strip()));
  }

  /** The function's own instruction that one of the optimised module runs for. */
  private Optional<Site> place(Site inOptimised, Name function, Body optimised) {
    var inst =
        inOptimised.function().equals(function)
            ? inOptimised.inst(traced.optimised())
            : callOf(inOptimised.function(), optimised);
    return inst.flatMap(traced::outermost)
        .filter(site -> site.function().equals(function) && site.instruction() >= 0);
  }

  private Optional<Inst> callOf(Name callee, Body caller) {
    for (var inst : caller.instructions()) {
      var called = inst.syntax().callee();
      if (called != null
          && (called.equals(callee) || Reach.of(traced.optimised(), called).containsKey(callee))) {
        return Optional.of(inst);
      }
    }
    return Optional.empty();
  }

  private static Pressure.Line higher(Pressure.Line first, Pressure.Line second) {
    var kinds = new HashMap<>(first.kinds());
    second.kinds().forEach((kind, count) -> kinds.merge(kind, count, Math::max));
    return new Pressure.Line(first.site(), Math.max(first.registers(), second.registers()), kinds);
  }
}
