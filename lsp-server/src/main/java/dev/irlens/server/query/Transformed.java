package dev.irlens.server.query;

import dev.irlens.codegen.Division;
import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.parts.ModulePart;
import dev.irlens.passes.parts.PrintedModule;
import dev.irlens.passes.transform.Transform;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The output of a run's pipeline, for those who do not need it in one piece.
 *
 * @param transform without a module, if the pipeline ran on parts
 * @param division those parts after the pipeline
 */
record Transformed(Transform transform, Division division) {
  /** The job on the functions that get through the pipeline. */
  static Job job(Queries queries, Run run, Scope scope) {
    return queries.job(run, scope).on(queries.ask(new Of(run, scope)).transform.survivors());
  }

  List<byte[]> modules() {
    return division.isWhole()
        ? transform.module().stream().toList()
        : division.parts().stream().map(ModulePart::module).toList();
  }

  record Of(Run run, Scope scope) implements Query<Transformed> {
    @Override
    public Transformed answer(Queries queries) {
      var job = queries.job(run, scope);
      var text = run.generatesCode() ? Division.ofText(job) : Division.NONE;
      var parts =
          queries.eachOrNone(text.parts(), (other, part) -> optimise(other.job(run, scope), part));
      if (parts.isEmpty()) {
        return new Transformed(queries.ask(new Optimised(run, scope)), Division.NONE);
      }
      var quiet = new Transform(job.extract(), Optional.empty(), List.of(), List.of(), List.of());
      return new Transformed(quiet, new Division(parts, text.order()));
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(Transformed answer) {
      return answer.modules().stream().mapToInt(module -> module.length).sum();
    }

    @Override
    public boolean lasts(Transformed answer) {
      return Query.areOfTheText(answer.transform.diagnostics());
    }

    /** Whatever {@code opt} has to say, it says of the whole module. */
    private Optional<ModulePart> optimise(Job job, ModulePart part) {
      var outcome = job.llvm().run("opt", run.steps(job.snapshot()).get(0), part.module());
      return outcome.succeeded() && outcome.errors().isEmpty()
          ? Optional.of(part.with(outcome.output()))
          : Optional.empty();
    }
  }

  /** The code of each of its modules, as text. */
  record Printed(Run run, Scope scope) implements Query<List<String>> {
    @Override
    public List<String> answer(Queries queries) {
      return queries.each(
          queries.ask(new Of(run, scope)).modules(),
          (other, module) -> PrintedModule.codeOf(module, other.llvm(run)));
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(List<String> texts) {
      return texts.stream().mapToInt(String::length).sum();
    }
  }

  /** The parts that {@code llc} can take one by one. */
  record ForCodegen(Run run, Scope scope) implements Query<Division> {
    @Override
    public Division answer(Queries queries) {
      var transformed = queries.ask(new Of(run, scope));
      var job = job(queries, run, scope);
      return transformed
          .transform
          .module()
          .map(module -> Division.ofOutput(job, module))
          .orElse(transformed.division);
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(Division division) {
      return division.parts().stream().mapToInt(part -> part.module().length).sum();
    }
  }
}
