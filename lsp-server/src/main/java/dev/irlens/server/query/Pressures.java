package dev.irlens.server.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.irlens.codegen.backend.Bench;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.pressure.Pressure;
import dev.irlens.codegen.pressure.PressureReader;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The back end's count of live registers in some functions. */
public record Pressures(Run run, List<Name> functions)
    implements Query<Map<Name, Pressures.Found>> {
  /** Many share the start of the tools, and what those print stays of a size that can be read. */
  private static final int AT_ONCE = 32;

  /**
   * The pressure of one function.
   *
   * @param whyNot the reason if there is none, as a clause
   */
  public record Found(@Nullable Pressure pressure, String whyNot) {}

  @Override
  public Map<Name, Found> answer(Queries queries) {
    var found = new LinkedHashMap<Name, Found>();
    if (!(run.target().backend() instanceof Gpu gpu) || !run.generatesCode()) {
      var reason =
          run.generatesCode()
              ? "only the back ends of GPUs count it"
              : "this run generates no code";
      functions.forEach(name -> found.put(name, new Found(null, reason)));
      return found;
    }
    functions.forEach(
        name -> found.put(name, new Found(null, "LLVM made no machine code of its own for it")));
    var generated = queries.ask(new Generated.Of(run, Scope.WHOLE));
    var all = generated.measurement().resources();
    var wanted =
        all.stream()
            .filter(each -> each.isOfTheText(gpu) && found.containsKey(each.function()))
            .toList();
    queries
        .each(
            Lists.partition(wanted, AT_ONCE),
            (other, some) ->
                read(other.job(run, Scope.WHOLE).on(generated.survivors()), gpu, some, all))
        .forEach(found::putAll);
    return found;
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(Map<Name, Found> found) {
    int bytesPerLine = 128;
    return found.values().stream()
        .mapToInt(each -> bytesPerLine * (each.pressure == null ? 1 : each.pressure.lines().size()))
        .sum();
  }

  /** A reason may be a time-out. */
  @Override
  public boolean lasts(Map<Name, Found> found) {
    return found.values().stream().allMatch(each -> each.pressure != null);
  }

  private static Map<Name, Found> read(
      Job job, Gpu gpu, List<Resources> some, List<Resources> all) {
    var found = new HashMap<Name, Found>();
    try {
      var reader = new PressureReader(Bench.of(job, some, all), gpu);
      some.forEach(
          each ->
              reader
                  .of(each)
                  .ifPresent(pressure -> found.put(pressure.function(), new Found(pressure, ""))));
    } catch (ToolException e) {
      if (some.size() == 1) {
        return Map.of(
            requireNonNull(some.get(0).function()),
            new Found(null, String.valueOf(e.getMessage())));
      }
      Lists.partition(some, (some.size() + 1) / 2)
          .forEach(half -> found.putAll(read(job, gpu, half, all)));
    }
    return found;
  }
}
