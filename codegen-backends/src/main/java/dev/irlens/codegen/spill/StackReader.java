package dev.irlens.codegen.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the stacks of some functions from machine IR. The pipeline's output is annotated once more
 * for this, since passes drop the locations of what they hoist but keep its name.
 */
final class StackReader {
  private static final Pattern NODE =
      Pattern.compile("(?m)^  (!\\d+) = (?:distinct )?(!DILoca(?:tion|lVariable).*)");

  /**
   * The stack of one function.
   *
   * @param allocas the size of each of the user's allocas that stays in memory
   * @param bytes of all its objects together
   */
  record Stack(List<Spill> spills, Map<Site, Long> allocas, long bytes) {}

  private final Annotated first;
  private final Snapshot optimised;
  private final Annotated second;
  private final Map<String, String> nodes = new HashMap<>();

  private StackReader(Annotated first, Snapshot optimised) {
    this.first = first;
    this.optimised = optimised;
    this.second = Extract.whole(optimised).annotateWithParameters();
  }

  /** By symbol, the stacks of those functions whose copy spills just as the plain file does. */
  static Map<String, Stack> read(Compilation plain, Extract extract) {
    var job = plain.job();
    var first = extract.annotate();
    return Attempt.opt(
            job.pipeline().steps(job.snapshot()), List.of("-S"), first.bytes(), job.llvm())
        .success()
        .map(text -> Snapshot.of(new String(text, UTF_8)))
        .filter(
            optimised -> optimised.functions().stream().allMatch(part -> Body.of(part).isIntact()))
        .map(optimised -> new StackReader(first, optimised).stacks(plain))
        .orElse(Map.of());
  }

  private Map<String, Stack> stacks(Compilation plain) {
    var job = plain.job();
    var traced =
        job.target().backend().stopFlags().stream()
            .map(stop -> machineIr(job, stop))
            .flatMap(Optional::stream)
            .findFirst()
            .orElse(null);
    var stacks = new HashMap<String, Stack>();
    if (traced != null) {
      NODE.matcher(traced.assembly())
          .results()
          .forEach(node -> nodes.put(node.group(1), node.group(2)));
      for (var machine : MachineFunction.readAll(traced.assembly(), job.target().backend())) {
        var symbol = machine.symbol();
        if (traced.remarks().spills(symbol) == plain.remarks().spills(symbol)
            && traced.remarks().reloads(symbol) == plain.remarks().reloads(symbol)) {
          job.sourceOf(symbol)
              .ifPresent(
                  function -> stacks.put(symbol, stack(machine, function, job.target().name())));
        }
      }
    }
    return stacks;
  }

  private Optional<Compilation> machineIr(Job job, String stop) {
    var flags = new ArrayList<>(job.measuringFlags());
    flags.addAll(List.of(stop, "-experimental-debug-variable-locations=false"));
    return job.llc(second.bytes(), flags).success().map(job::read);
  }

  private Stack stack(MachineFunction machine, Name function, String target) {
    var slots = SlotTracer.trace(machine, node -> value(node).isPresent());
    var spills = new ArrayList<Spill>();
    var allocas = new LinkedHashMap<Site, Long>();
    for (var object : machine.stack()) {
      var contents = slots.get(object.id());
      if (contents != null) {
        var own = contents.values().stream().flatMap(node -> value(node).stream());
        var sources =
            contents.sources().stream()
                .flatMap(node -> value(node).stream())
                .map(origin -> new Annotated.Origin(origin.site(), false));
        var values = (contents.values().isEmpty() ? sources : own).distinct().toList();
        var reloads =
            contents.users().stream()
                .flatMap(node -> site(node).flatMap(this::origin).stream())
                .map(Annotated.Origin::site)
                .distinct()
                .toList();
        spills.add(
            new Spill(function, target, object.id(), object.size(), values, List.of(), reloads));
      } else if (!object.spillSlot()) {
        second
            .ofName(object.name())
            .flatMap(found -> origin(found.site()))
            .ifPresent(origin -> allocas.merge(origin.site(), object.size(), Long::sum));
      }
    }
    return new Stack(
        spills,
        allocas,
        machine.stack().stream().mapToLong(MachineFunction.StackObject::size).sum());
  }

  private Optional<Annotated.Origin> value(String node) {
    return site(node)
        .filter(site -> site.value() != null)
        .flatMap(this::origin)
        .filter(origin -> origin.site().value() != null);
  }

  private Optional<Site> site(String node) {
    return second.ofLocationNode(nodes.getOrDefault(node, node));
  }

  private Optional<Annotated.Origin> origin(Site inOptimised) {
    return inOptimised.instruction() < 0
        ? first.ofName(requireNonNull(inOptimised.value()).spelling())
        : inOptimised.inst(optimised).flatMap(inst -> first.of(inst, optimised));
  }
}
