package dev.irlens.server.query;

import dev.irlens.codegen.Division;
import dev.irlens.codegen.Tally;
import dev.irlens.codegen.backend.Job;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The figures of a run, from its parts if it has some. None if {@code llc} fails.
 *
 * @param checks the flag of the machine verifier, if that is to run too
 */
record Tallied(Run run, Scope scope, List<String> checks) implements Query<Optional<Tally>> {
  @Override
  public Optional<Tally> answer(Queries queries) {
    var division = queries.ask(new Transformed.ForCodegen(run, scope));
    var job = jobOf(queries);
    if (division.isWhole()) {
      var module = queries.ask(new Optimised(run, scope)).module();
      return module
          .flatMap(bytes -> job.llc(bytes, job.tallyingFlags(checks)).success())
          .map(outcome -> Tally.of(job, outcome));
    }
    var unchecked = new Tallied(run, scope, List.of());
    if (!checks.isEmpty() && queries.knows(unchecked)) {
      return queries.ask(unchecked).filter(any -> passes(queries, division));
    }
    var parts =
        queries.eachOrNone(
            division.parts(), (other, part) -> Tally.ofPart(jobOf(other), part, checks));
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(Tally.joined(job, parts, division.order()));
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  /** It holds all of the assembly, and the tools of the task that made it. */
  @Override
  public boolean lasts(Optional<Tally> tally) {
    return false;
  }

  /** The checks alone, for figures that are out already. */
  private boolean passes(Queries queries, Division division) {
    var verified =
        queries.eachOrNone(
            division.parts(),
            (other, part) -> jobOf(other).verify(part.module(), checks).success());
    return !verified.isEmpty();
  }

  private Job jobOf(Queries queries) {
    return Transformed.job(queries, run, scope);
  }
}
