package dev.irlens.server.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.irlens.codegen.backend.CountedFunction;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.codegen.backend.RegisterLimit;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.mir.MirInstruction;
import dev.irlens.passes.mir.MirInput;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The back end's count of live virtual registers in some machine functions, by their names. */
public record MirPressures(Run run, List<String> functions)
    implements Query<Map<String, MirPressures.Found>> {
  /** An instruction, with the counts at it. */
  public record Point(MirInstruction instruction, MachinePressure.Point counts) {}

  /**
   * The pressure of one function.
   *
   * @param peak none if there are no points
   * @param live for each virtual register at the peak, how many of the machine's it takes
   * @param whyNot the reason if there are no points, as a clause
   */
  public record Found(
      List<Point> points,
      @Nullable Point peak,
      Map<String, Integer> live,
      @Nullable RegisterLimit limit,
      String whyNot) {
    static Found none(String reason) {
      return new Found(List.of(), null, Map.of(), null, reason);
    }
  }

  public static boolean counts(Run run) {
    return run.target().backend() instanceof Gpu gpu && gpu.countsInMachineIr();
  }

  /** Why LLVM cannot count in a function, as a clause. */
  public static Optional<String> obstacle(MirFunction function) {
    var instructions = function.body().instructions();
    if (instructions.stream().anyMatch(each -> each.opcode().text().startsWith("G_"))) {
      return Optional.of("its instructions are not selected yet");
    } else if (instructions.stream().allMatch(each -> each.registers().isEmpty())) {
      return Optional.of("it has no virtual registers, and LLVM counts only those");
    }
    return Optional.empty();
  }

  @Override
  public Map<String, Found> answer(Queries queries) {
    var file = requireNonNull(queries.snapshot().mir());
    var found = new LinkedHashMap<String, Found>();
    var wanted = new ArrayList<MirFunction>();
    var accepted = queries.ask(new MirAccepted(run)).successors().keySet();
    for (var name : functions) {
      var function = file.function(name).orElseThrow();
      var reason =
          counts(run)
              ? obstacle(function)
              : Optional.of("only the back end of AMDGPU counts it in machine IR");
      found.put(name, Found.none(reason.orElse("llc rejects the function or the file")));
      if (reason.isEmpty() && accepted.contains(name)) {
        wanted.add(function);
      }
    }
    if (!wanted.isEmpty()) {
      count(queries, wanted, found);
    }
    return found;
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(Map<String, Found> found) {
    int bytesPerPoint = 128;
    return found.values().stream().mapToInt(each -> bytesPerPoint * (each.points.size() + 1)).sum();
  }

  /** A reason may be a time-out. */
  @Override
  public boolean lasts(Map<String, Found> found) {
    return found.values().stream().allMatch(each -> each.peak != null);
  }

  /** One function that {@code llc} fails on takes no other with it. */
  private void count(Queries queries, List<MirFunction> some, Map<String, Found> found) {
    var file = requireNonNull(queries.snapshot().mir());
    try {
      var job = queries.job(run, Scope.WHOLE);
      var counted =
          ((Gpu) run.target().backend()).pressureOfMachineIr(job, MirInput.numbered(file, some));
      some.forEach(
          function -> found.put(function.name(), placed(function, counted.get(function.name()))));
    } catch (ToolException e) {
      if (some.size() == 1) {
        found.put(some.get(0).name(), Found.none(String.valueOf(e.getMessage())));
      } else {
        Lists.partition(some, (some.size() + 1) / 2).forEach(half -> count(queries, half, found));
      }
    }
  }

  private static Found placed(MirFunction function, @Nullable CountedFunction counted) {
    var instructions =
        function.body().instructions().stream()
            .filter(each -> !each.bundled() && !each.isDebugInformation())
            .toList();
    if (counted == null || counted.points().size() != instructions.size()) {
      return Found.none("llc prints other instructions than the text has");
    }
    var points = Streams.zip(instructions.stream(), counted.points().stream(), Point::new).toList();
    var live = new LinkedHashMap<String, Integer>();
    for (var held : counted.live()) {
      var results =
          held.point() < 0
              ? List.<Mention>of()
              : instructions.get(held.point()).registers().stream()
                  .filter(each -> each.role() == Mention.Role.DEFINITION)
                  .toList();
      var name =
          held.result() < results.size()
              ? results.get(held.result()).title()
              : "defined in a bundle";
      live.merge(name, held.registers(), Integer::sum);
    }
    return new Found(points, points.get(counted.peak()), live, counted.limit(), "");
  }
}
