package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.passes.parts.Entity;
import dev.irlens.passes.parts.PrintedModule;
import java.util.List;

/**
 * The functions of a module that are too long for the machine verifier, whose time grows with the
 * square of their blocks and calls. A count, unlike a time, gives every machine the same findings.
 */
public record VerifierBudget(PrintedModule module, List<Entity> tooLong, long limit) {
  /** Neither a block nor a call is printed in fewer characters. */
  private static final int SHORTEST = 12;

  /** Takes the output of the pipeline, as it is printed. */
  public static VerifierBudget of(String code, long limit) {
    var module = new PrintedModule(hasLongFunction(code, limit * SHORTEST) ? code : "");
    var tooLong =
        module.all(Entity.Kind.FUNCTION).stream()
            .filter(
                each -> each.text().length() > limit * SHORTEST && each.blocksAndCalls() > limit)
            .toList();
    return new VerifierBudget(module, tooLong, limit);
  }

  public boolean isExceeded() {
    return !tooLong.isEmpty();
  }

  /** What the machine verifier makes of the other functions. */
  public Compiled verifyOthers(Job job, List<String> checks) {
    var sources = tooLong.stream().flatMap(each -> job.sourceOf(each.symbol()).stream()).toList();
    return Compiled.of(job.on(job.extract().without(sources)), module.without(tooLong), checks);
  }

  public List<Diagnostic> notices(Job job) {
    return tooLong.stream().map(each -> notice(each, job)).toList();
  }

  private Diagnostic notice(Entity function, Job job) {
    return Diagnostic.of(
        Code.LIMIT,
        Severity.INFORMATION,
        job.extract().spanOf(job.sourceOf(function.symbol()).orElse(null)),
        ("The machine verifier has not checked %s on %s, as its %d blocks and calls would take long."
                + " Raise machineVerifierLimit from %d to have it checked.")
            .formatted(function.name(), job.target().label(), function.blocksAndCalls(), limit));
  }

  private static boolean hasLongFunction(String code, long length) {
    for (int start = code.indexOf("\ndefine "); start >= 0; ) {
      int end = code.indexOf("\n}", start);
      if (end < 0 || end - start > length) {
        return true;
      }
      start = code.indexOf("\ndefine ", end);
    }
    return false;
  }
}
