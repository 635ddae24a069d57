package dev.irlens.server.report;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.server.analysis.Report;
import java.util.List;
import java.util.Optional;

/**
 * All findings of one file.
 *
 * @param path as the user named it
 * @param diagnostics those of all stages
 */
public record FileReport(
    String path, Snapshot snapshot, List<Diagnostic> diagnostics, Report report) {
  /** A place as people count it. */
  public record Place(int line, int column) {}

  public Place place(int offset) {
    var position = snapshot.text().position(offset);
    var before = new Span(offset - position.column(), offset);
    return new Place(
        position.line() + 1,
        (snapshot.mir() == null
                ? snapshot.text().codePoints(before)
                : (int) snapshot.written(before).codePoints().count())
            + 1);
  }

  JsonRows rows() {
    return new JsonRows(new SourceNames(snapshot), report.names());
  }

  public Optional<Name> functionOf(Diagnostic diagnostic) {
    int offset = diagnostic.span().start();
    var machine = Optional.ofNullable(snapshot.mir()).flatMap(file -> file.functionAt(offset));
    return machine
        .filter(each -> !each.name().isEmpty())
        .map(MirFunction::irName)
        .or(() -> snapshot.functionAt(offset).map(Part::name));
  }

  public FileReport withDiagnostics(List<Diagnostic> others) {
    return new FileReport(path, snapshot, others, report);
  }
}
