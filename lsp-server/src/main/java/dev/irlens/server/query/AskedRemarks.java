package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.knowledge.Remark;
import dev.irlens.passes.knowledge.RemarkFlags;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;

/** The remarks that the user's own flags ask for, as findings. */
record AskedRemarks(Run run, Scope scope) implements Query<List<Diagnostic>> {
  @Override
  public List<Diagnostic> answer(Queries queries) {
    var ofOpt = RemarkFlags.in(run.pipeline().allFlags());
    var ofLlc = RemarkFlags.in(run.generatesCode() ? run.target().llcFlags() : List.of());
    if (ofOpt.isEmpty() && ofLlc.isEmpty()) {
      return List.of();
    }
    var snapshot = queries.snapshot();
    var found = new LinkedHashSet<Diagnostic>();
    var places = new Site.Finder(snapshot);
    try {
      for (var remark : queries.ask(new Knowledge.Remarks(run, scope.roots()))) {
        if (remark.ofCodegen() || ofOpt.askFor(remark)) {
          found.add(finding(remark, places, snapshot));
        }
      }
    } catch (ToolException e) {
      var message = "The remarks that the flags ask for are missing. " + e.getMessage();
      found.add(
          Diagnostic.of(Code.TOOLCHAIN, Severity.INFORMATION, snapshot.text().line(0), message));
    }
    return List.copyOf(found);
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public boolean lasts(List<Diagnostic> findings) {
    return Query.areOfTheText(findings);
  }

  private static Diagnostic finding(Remark remark, Site.Finder places, Snapshot snapshot) {
    var message = remark.pass() + ": " + remark.inSourceTerms(Demangling.NONE);
    var found =
        Diagnostic.of(Code.REMARK, Severity.INFORMATION, remark.span(snapshot, places), message);
    for (var mention : remark.mentions()) {
      var span = places.span(mention.site()).orElse(null);
      found = span == null ? found : found.withRelated(span, mention.role());
    }
    return found;
  }
}
