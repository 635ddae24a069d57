package dev.irlens.codegen.pressure;

import com.google.common.collect.HashMultiset;
import dev.irlens.codegen.backend.Traced;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.source.Site;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** Finds the loops that a pipeline has unrolled, by the copies of their instructions. */
final class Unrolling {
  private Unrolling() {}

  /** Of the innermost loops around some instructions of the text. */
  static List<Pressure.Unrolled> around(
      List<Site> sites, Snapshot snapshot, Traced traced, Body optimised) {
    var copies = HashMultiset.<Site>create();
    for (var inst : optimised.instructions()) {
      traced.first().locate(inst, traced.optimised()).ifPresent(copies::add);
    }
    var found = new LinkedHashSet<Pressure.Unrolled>();
    for (var site : sites) {
      var body = snapshot.function(site.function()).map(Body::of).orElse(null);
      var block =
          body == null || site.instruction() < 0
              ? null
              : body.instructions().get(site.instruction()).block();
      var header = body == null || block == null ? null : body.dominators().loopHeader(block);
      if (block == null || header == null) {
        continue;
      }
      // Passes make several instructions of many others, but seldom of these.
      int most =
          Stream.concat(block.instructions().stream(), header.instructions().stream())
              .filter(
                  inst ->
                      inst.opcode() == Opcode.LOAD
                          || inst.opcode() == Opcode.STORE
                          || inst.opcode() == Opcode.CALL)
              .mapToInt(inst -> copies.count(Site.of(site.function(), inst)))
              .max()
              .orElse(0);
      if (most > 1
          && found.stream()
              .noneMatch(
                  each ->
                      each.function().equals(site.function())
                          && each.header().equals(header.label().name()))) {
        found.add(new Pressure.Unrolled(site.function(), header.label().name(), most));
      }
    }
    return List.copyOf(found);
  }
}
