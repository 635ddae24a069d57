package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.query.MirPressures;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The live registers at each machine instruction, on AMDGPU. */
final class MirPressureHints {
  private MirPressureHints() {}

  static List<Lenses.Hint> in(Consultation llvm, Span range) {
    var view = llvm.view();
    var file = requireNonNull(view.snapshot().mir());
    var run =
        view.report().runs().stream().map(Results::run).filter(MirPressures::counts).findFirst();
    var visible =
        file.functions().stream()
            .filter(
                each -> each.span().start() <= range.end() && range.start() <= each.span().end())
            .filter(each -> MirPressures.obstacle(each).isEmpty())
            .toList();
    if (!view.settled() || run.isEmpty() || visible.isEmpty()) {
      return List.of();
    }
    var answer =
        llvm.ask(new MirPressures(run.get(), visible.stream().map(MirFunction::name).toList()))
            .answer();
    var hints = new ArrayList<Lenses.Hint>();
    for (var found : answer == null ? List.<MirPressures.Found>of() : answer.values()) {
      for (var point : found.points()) {
        int end = point.instruction().span().end();
        if (range.touches(end)) {
          var tooltip =
              "The virtual registers that are live at this instruction on "
                  + run.get().target().label()
                  + ", as llc counts them.";
          hints.add(
              new Lenses.Hint(
                  end,
                  label(point.counts()) + (point.equals(found.peak()) ? " (peak)" : ""),
                  tooltip));
        }
      }
    }
    return hints;
  }

  private static String label(MachinePressure.Point counts) {
    return new TreeMap<>(counts.kinds())
        .entrySet().stream()
            .filter(each -> each.getValue() > 0 || each.getKey() == Figure.VGPRS)
            .map(
                each ->
                    each.getValue()
                        + " "
                        + (each.getValue() == 1
                            ? each.getKey().unit().replaceFirst("s$", "")
                            : each.getKey().unit()))
            .collect(joining(", "));
  }
}
