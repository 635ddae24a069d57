package dev.irlens.server.schedule;

import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Selection;
import dev.irlens.server.query.Store;
import dev.irlens.server.settings.FindingSettings;
import java.util.List;
import java.util.Map;

/**
 * All that is known of one version of a document.
 *
 * @param history the edits that led to this text
 * @param store what has been worked out about this text
 * @param earlier by run, the figures of each function before it was last edited
 * @param settled whether the report is that of this very text
 */
public record View(
    String uri,
    int version,
    Request request,
    History history,
    Store store,
    Report report,
    Map<String, List<Resources>> earlier,
    boolean settled,
    FindingSettings findings) {

  public Selection selection() {
    return new Selection(snapshot(), findings);
  }

  public Snapshot snapshot() {
    return request.snapshot();
  }
}
