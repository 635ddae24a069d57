package dev.irlens.passes.hazard;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Finds the hazards that the text of a valid module shows, without running a tool. */
public final class Hazards {
  private Hazards() {}

  public static List<Diagnostic> in(Snapshot snapshot, Collection<Name> functions) {
    var module = new ModuleFacts(snapshot);
    var convergence = new MissingConvergent(module);
    var found = new ArrayList<Diagnostic>();
    for (var name : functions) {
      var part = snapshot.function(name).orElse(null);
      if (part == null) {
        continue;
      }
      var function = new Subject(module, part);
      var checks =
          List.of(
              new Mismatches(function),
              new Accesses(function),
              new Promises(function),
              new Poisons(function),
              new Unwritten(function),
              new LoopAllocas(function),
              new LargeAggregates(function),
              convergence.in(function));
      for (var inst : function.running()) {
        for (var check : checks) {
          var finding = check.on(inst);
          if (finding != null) {
            found.add(finding);
            break;
          }
        }
      }
    }
    found.addAll(convergence.wrappers());
    return found;
  }

  /** Names a function's large aggregates in the finding that a tool ran out of time on it. */
  public static Diagnostic explainTimeout(
      Diagnostic finding, List<Diagnostic> hazards, Snapshot snapshot) {
    var function =
        finding.code() == Code.TIMEOUT
            ? snapshot.functionAt(finding.span().start()).orElse(null)
            : null;
    for (var hazard : hazards) {
      if (function != null
          && hazard.code() == Code.LARGE_AGGREGATE
          && function.span().contains(hazard.span())) {
        return finding
            .withMessage(
                finding.message()
                    + "\n"
                    + "The likely cause is its large aggregate, which LLVM takes apart element by"
                    + " element. Copy that with llvm.memcpy.")
            .withRelated(hazard.span(), "The large aggregate");
      }
    }
    return finding;
  }
}
