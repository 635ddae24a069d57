package dev.irlens.server.query;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.compare.Output;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of one text with what it gave, which stays as it is when the text or the tools change.
 *
 * @param stamp the state of the run's tools then
 */
public record Side(Snapshot snapshot, Run run, long stamp, Output output) {
  /**
   * The output of a run.
   *
   * @param text none for that which is asked about
   */
  record Compiling(Run run, @Nullable String text) implements Query<Output> {
    @Override
    public Output answer(Queries queries) {
      var about = text == null ? queries : queries.about(Snapshot.of(text));
      return Output.of(about.job(run, Scope.WHOLE));
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public boolean isBrowsed() {
      return true;
    }

    @Override
    public boolean lasts(Output output) {
      return output.failures().isEmpty();
    }
  }

  /** The runs of the text itself. Throws a {@link ToolException} if it has an error. */
  public static List<Side> own(Queries queries, RunPicker picker) {
    return queries.each(picker.toCompile(queries), (other, run) -> of(other, run, null));
  }

  /** The runs of a base. Throws a {@link ToolException} if that has an error. */
  public static List<Side> ofBase(Queries queries, Base base) {
    var asking =
        queries.about(requireNonNullElse(base.text(), queries.snapshot())).with(base.settings());
    return queries.each(
        new RunPicker(null, null, -1).toCompile(asking),
        (other, run) -> of(other, run, base.text()));
  }

  /**
   * The run among some of a base that another is to be compared with: that with its id, or else
   * that in its place among those without a namesake.
   */
  public static Optional<Side> counterpart(Run run, List<Run> all, List<Side> base) {
    var ids = all.stream().map(Run::id).toList();
    var baseIds = base.stream().map(side -> side.run.id()).toList();
    if (baseIds.contains(run.id())) {
      return Optional.of(base.get(baseIds.indexOf(run.id())));
    }
    var alone = ids.stream().filter(id -> !baseIds.contains(id)).toList();
    var baseAlone = base.stream().filter(side -> !ids.contains(side.run.id())).toList();
    if (alone.size() == baseAlone.size()) {
      return Optional.of(baseAlone.get(alone.indexOf(run.id())));
    }
    return baseAlone.size() == 1 && base.size() == 1 ? Optional.of(base.get(0)) : Optional.empty();
  }

  /** Whether its tools are still those that made the output. */
  boolean isRepeatable() {
    return stamp == Stamp.of(run.files());
  }

  private static Side of(Queries queries, Run run, @Nullable Snapshot text) {
    long stamp = Stamp.of(run.files());
    var output = queries.ask(new Compiling(run, text == null ? null : text.text().toString()));
    return new Side(requireNonNullElse(text, queries.snapshot()), run, stamp, output);
  }
}
