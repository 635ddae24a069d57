package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.knowledge.Uniformity;
import java.util.HashSet;
import java.util.Set;

/** The tokens of divergent values and branches, for colouring. */
public final class DivergentTokens {
  private DivergentTokens() {}

  /** Where they start. There are none while LLVM has not answered. */
  public static Set<Integer> in(Consultation llvm, Span range) {
    var run = llvm.gpuRun().orElse(null);
    var visible = run == null ? Set.<Name>of() : llvm.functionsIn(range);
    var known = run == null || visible.isEmpty() ? null : llvm.divergence(run, visible).answer();
    if (known == null) {
      return Set.of();
    }
    var starts = new HashSet<Integer>();
    for (var part : llvm.view().snapshot().partsIn(range)) {
      var uniformity = known.get(part.name());
      if (uniformity != null) {
        add(part, uniformity, starts);
      }
    }
    return starts;
  }

  private static void add(Part function, Uniformity uniformity, Set<Integer> starts) {
    var body = Body.of(function);
    for (var local : body.locals()) {
      if (local.block() == null && uniformity.isDivergent(local)) {
        if (local.isWritten()) {
          starts.add(function.start() + local.span().start());
        }
        local.uses().forEach(use -> starts.add(function.start() + use.span().start()));
      }
    }
    for (var block : body.blocks()) {
      var last = block.last();
      if (last != null && block.successors().size() > 1 && uniformity.isDivergent(last)) {
        starts.add(function.start() + last.place(last.syntax().opcodeSpan()).start());
      }
    }
  }
}
