package dev.irlens.server.query;

import dev.irlens.codegen.VerifierBudget;
import dev.irlens.passes.parts.PrintedModule;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The functions that the machine verifier of a run is to leave out, if there are any. */
record Unverified(Run run) implements Query<Optional<VerifierBudget>> {
  /** No block or call takes fewer bytes of bitcode. */
  private static final int SMALLEST = 2;

  @Override
  public Optional<VerifierBudget> answer(Queries queries) {
    long limit = run.thresholds().machineVerifier();
    var modules = queries.ask(new Transformed.Of(run, Scope.WHOLE)).modules();
    if (run.checks().isEmpty()
        || !run.toolchain().has("opt")
        || modules.stream().allMatch(module -> module.length < limit * SMALLEST)) {
      return Optional.empty();
    }
    var exceeded =
        queries.ask(new Transformed.Printed(run, Scope.WHOLE)).stream()
            .map(code -> VerifierBudget.of(code, limit))
            .filter(VerifierBudget::isExceeded)
            .findFirst();
    if (exceeded.isEmpty() || modules.size() == 1) {
      return exceeded;
    }
    var whole = queries.ask(new Optimised(run, Scope.WHOLE)).module();
    return whole.map(
        module -> VerifierBudget.of(PrintedModule.codeOf(module, queries.llvm(run)), limit));
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(Optional<VerifierBudget> budget) {
    return 1024 + budget.map(each -> 2 * each.module().text().length()).orElse(0);
  }
}
