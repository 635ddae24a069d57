package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.KernelTies;
import dev.irlens.codegen.backend.Remarks;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.occupancy.OccupancyFindings;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.passes.parts.ModulePart;
import dev.irlens.passes.tool.Outcome;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The figures in the output of {@code llc}, before anything is traced.
 *
 * @param log what {@code llc} printed
 */
public record Tally(
    Compilation compilation,
    List<Resources> resources,
    List<Backend.Objection> objections,
    String log) {

  public static Tally of(Job job, Outcome outcome) {
    var compilation = job.read(outcome);
    var measured = job.target().backend().measure(compilation);
    var resources = compilation.resources(measured);
    if (job.target().backend() instanceof Gpu gpu) {
      resources =
          resources.stream().map(new OccupancyFindings(job, gpu)::withSharedMemory).toList();
    }
    return new Tally(compilation, resources, measured.objections(), outcome.errors());
  }

  /** None if a tool objects to the part, as only the whole module can say where. */
  public static Optional<Tally> ofPart(Job job, ModulePart part, List<String> checks) {
    boolean isGpu = job.target().backend().isGpu();
    return job.llc(part.module(), job.tallyingFlags(checks))
        .success()
        .map(outcome -> of(job, outcome).ownOf(part))
        .filter(
            tally -> !isGpu || !KernelTies.hasUnforeseenCall(part, tally.compilation.assembly()))
        .filter(tally -> tally.objections.stream().allMatch(Backend.Objection::isNote));
  }

  /** The parts of a division together. */
  public static Tally joined(Job job, List<Tally> parts, Map<String, Integer> order) {
    var functions = new LinkedHashMap<String, String>();
    var remarks = new LinkedHashMap<String, Map<String, Long>>();
    var resources = new LinkedHashMap<String, Resources>();
    var places = new HashMap<String, Integer>();
    for (var part : parts) {
      // A back end may put a callee before its caller, and a function of its own making last.
      int place = Integer.MAX_VALUE;
      for (int i = part.resources.size() - 1; i >= 0; i--) {
        var symbol = part.resources.get(i).symbol();
        place = Math.min(place, order.getOrDefault(symbol, place));
        places.put(symbol, place);
      }
      part.resources.forEach(each -> resources.put(each.symbol(), each));
      functions.putAll(part.compilation.functions());
      remarks.putAll(part.compilation.remarks().functions());
    }
    var assembly = parts.stream().map(part -> part.compilation.assembly()).collect(joining());
    return new Tally(
        new Compilation(job, assembly, functions, new Remarks(remarks)),
        resources.values().stream()
            .sorted(Comparator.comparingInt(each -> places.getOrDefault(each.symbol(), 0)))
            .toList(),
        parts.stream().flatMap(part -> part.objections.stream()).distinct().toList(),
        parts.stream().map(Tally::log).collect(joining()));
  }

  /** What {@code llc} printed while it went on compiling. */
  public List<Diagnostic> warnings() {
    return Warnings.of(log, compilation.job()).stream().distinct().toList();
  }

  private Tally ownOf(ModulePart part) {
    var functions = new LinkedHashMap<>(compilation.functions());
    var remarks = new LinkedHashMap<>(compilation.remarks().functions());
    functions.keySet().removeAll(part.hollow());
    remarks.keySet().removeAll(part.hollow());
    return new Tally(
        new Compilation(compilation.job(), compilation.assembly(), functions, new Remarks(remarks)),
        resources.stream().filter(each -> !part.hollow().contains(each.symbol())).toList(),
        objections,
        log);
  }
}
