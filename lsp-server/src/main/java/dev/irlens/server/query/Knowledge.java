package dev.irlens.server.query;

import com.google.common.primitives.Ints;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.knowledge.Analyses;
import dev.irlens.passes.knowledge.Fate;
import dev.irlens.passes.knowledge.Fates;
import dev.irlens.passes.knowledge.Printer;
import dev.irlens.passes.knowledge.Remark;
import dev.irlens.passes.knowledge.RemarkFinder;
import dev.irlens.passes.knowledge.Uniformity;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What LLVM knows of a text. These run only when someone asks. */
public final class Knowledge {
  private static final int BYTES_PER_ITEM = 400;
  private static final int BYTES_PER_INDEX = 64;

  private Knowledge() {}

  /**
   * The remarks of a run.
   *
   * @param functions those of a slice; none for the whole module
   */
  public record Remarks(Run run, @Nullable Set<Name> functions) implements Query<List<Remark>> {
    @Override
    public List<Remark> answer(Queries queries) {
      var job = queries.job(run, new Scope(functions));
      var llc = run.generatesCode() ? run.target().arguments(List.of()) : List.<String>of();
      return new RemarkFinder(job.extract(), run.steps(queries.snapshot()), job.llvm()).find(llc);
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(List<Remark> remarks) {
      return Ints.saturatedCast((long) BYTES_PER_ITEM * remarks.size());
    }
  }

  /** The analyses of a function as it is written, for a run's target. */
  public record AnalysesOf(Run run, Name function) implements Query<Analyses> {
    @Override
    public Analyses answer(Queries queries) {
      return Analyses.of(printer(queries, run), function);
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(Analyses analyses) {
      return BYTES_PER_ITEM * analyses.values().size();
    }
  }

  /** What a run's pipeline makes of each value of a function. */
  public record FatesOf(Run run, Name function) implements Query<Map<Integer, Fate>> {
    @Override
    public Map<Integer, Fate> answer(Queries queries) {
      var job = queries.job(run, Scope.WHOLE);
      var steps = run.pipeline().ownSteps(queries.snapshot());
      return new Fates(job.extract(), steps, job.llvm()).of(function);
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(Map<Integer, Fate> fates) {
      return BYTES_PER_ITEM * fates.size();
    }
  }

  /** The divergent values of some functions as they are written, on a run's GPU. */
  public record Divergence(Run run, Set<Name> functions) implements Query<Map<Name, Uniformity>> {
    @Override
    public Map<Name, Uniformity> answer(Queries queries) {
      return Uniformity.of(printer(queries, run), functions, Printer.Form.AS_WRITTEN);
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public int weight(Map<Name, Uniformity> all) {
      return BYTES_PER_INDEX
          * all.values().stream().mapToInt(each -> each.instructions().size()).sum();
    }
  }

  private static Printer printer(Queries queries, Run run) {
    var job = queries.job(run, Scope.WHOLE);
    return new Printer(job.extract(), run.target().optFlags(), job.llvm());
  }
}
