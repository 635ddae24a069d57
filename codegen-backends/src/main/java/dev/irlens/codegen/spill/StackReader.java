package dev.irlens.codegen.spill;

import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.codegen.backend.Traced;
import dev.irlens.model.ir.Name;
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

/** Reads the stacks of some functions from machine IR. */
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

  private final Traced traced;
  private final Annotated second;
  private final Map<String, String> nodes = new HashMap<>();

  private StackReader(Traced traced) {
    this.traced = traced;
    this.second = Extract.whole(traced.optimised()).annotateWithParameters();
  }

  /** By symbol, the stacks of those functions whose copy spills just as the plain file does. */
  static Map<String, Stack> read(Compilation plain, Extract extract) {
    return Traced.of(plain.job(), extract)
        .map(traced -> new StackReader(traced).stacks(plain))
        .orElse(Map.of());
  }

  private Map<String, Stack> stacks(Compilation plain) {
    var job = plain.job();
    var stopped =
        job.target().backend().stopFlags().stream()
            .map(stop -> machineIr(job, stop))
            .flatMap(Optional::stream)
            .findFirst()
            .orElse(null);
    var stacks = new HashMap<String, Stack>();
    if (stopped != null) {
      NODE.matcher(stopped.assembly())
          .results()
          .forEach(node -> nodes.put(node.group(1), node.group(2)));
      for (var machine : MachineFunction.readAll(stopped.assembly(), job.target().backend())) {
        var symbol = machine.symbol();
        if (stopped.remarks().spills(symbol) == plain.remarks().spills(symbol)
            && stopped.remarks().reloads(symbol) == plain.remarks().reloads(symbol)) {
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
                .flatMap(node -> site(node).flatMap(traced::origin).stream())
                .map(Annotated.Origin::site)
                .distinct()
                .toList();
        spills.add(
            new Spill(function, target, object.id(), object.size(), values, List.of(), reloads));
      } else if (!object.spillSlot()) {
        second
            .ofName(object.name())
            .flatMap(found -> traced.origin(found.site()))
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
        .flatMap(traced::origin)
        .filter(origin -> origin.site().value() != null);
  }

  private Optional<Site> site(String node) {
    return second.ofLocationNode(nodes.getOrDefault(node, node));
  }
}
