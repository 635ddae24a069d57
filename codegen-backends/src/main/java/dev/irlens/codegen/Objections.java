package dev.irlens.codegen;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.occupancy.OccupancyFindings;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.passes.source.Site;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Puts what another maker's assembler says of a line of assembly on the IR that made the line. */
final class Objections {
  private static final String FUNCTION_START = "-- Begin function ";

  private Objections() {}

  static List<Diagnostic> place(List<Backend.Objection> objections, Compilation compilation) {
    var job = compilation.job();
    Supplier<List<String>> lines = Suppliers.memoize(() -> compilation.assembly().lines().toList());
    Supplier<List<Optional<Site>>> sources =
        Suppliers.memoize(() -> Listing.sources(lines.get(), job));
    var found = new LinkedHashMap<List<Object>, Diagnostic>();
    for (var objection : objections) {
      var place = job.extract().spanOf(null);
      int line = objection.line() - 1;
      if (line >= 0 && line < lines.get().size()) {
        var function = functionAt(line, lines.get()).flatMap(job::sourceOf).orElse(null);
        place =
            sources
                .get()
                .get(line)
                .flatMap(site -> site.span(job.snapshot()))
                .orElse(job.extract().spanOf(function));
      }
      var diagnostic =
          Diagnostic.of(objection.code(), objection.severity(), place, objection.text());
      for (var each : OccupancyFindings.explainExcess(diagnostic, job)) {
        found.merge(List.of(each.span(), each.code()), each, Objections::joined);
      }
    }
    return List.copyOf(found.values());
  }

  /** One instruction is one finding, however much is said of it. */
  private static Diagnostic joined(Diagnostic first, Diagnostic later) {
    return first.message().contains(later.message())
        ? first
        : first.withMessage(first.message() + "\n" + later.message());
  }

  private static Optional<String> functionAt(int line, List<String> lines) {
    for (var text : Lists.reverse(lines.subList(0, line + 1))) {
      int mark = text.indexOf(FUNCTION_START);
      if (mark >= 0) {
        return Optional.of(text.substring(mark + FUNCTION_START.length()).strip());
      }
    }
    return Optional.empty();
  }
}
