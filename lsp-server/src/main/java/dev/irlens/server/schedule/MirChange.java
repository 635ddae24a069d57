package dev.irlens.server.schedule;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What stays of the findings of machine IR after an edit: those of the functions it left alone. */
final class MirChange {
  private final MirFile before;
  private final MirFile after;

  MirChange(MirFile before, MirFile after) {
    this.before = before;
    this.after = after;
  }

  Report keptOf(Report report) {
    boolean sameModule =
        before.module().map(before::slice).equals(after.module().map(after::slice));
    var runs = new ArrayList<Results>();
    for (var run : report.runs()) {
      var kept =
          sameModule
              ? run.diagnostics().stream().flatMap(each -> moved(each).stream())
              : Stream.<Diagnostic>empty();
      runs.add(run.withDiagnostics(kept.toList()));
    }
    return report.withFindings(List.of(), runs).withRunLines(List.of());
  }

  private Optional<Diagnostic> moved(Diagnostic finding) {
    var old = before.functionAt(finding.span().start()).orElse(null);
    if (old == null) {
      return Optional.empty();
    }
    var span = old.span();
    return after
        .function(old.name())
        .map(MirFunction::span)
        .filter(
            now ->
                now.length() == span.length()
                    && after
                        .text()
                        .regionMatches(now.start(), before.text(), span.start(), span.length()))
        .map(now -> finding.shift(now.start() - span.start()));
  }
}
