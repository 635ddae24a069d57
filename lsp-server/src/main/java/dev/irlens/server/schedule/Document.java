package dev.irlens.server.schedule;

import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.server.query.Language;
import dev.irlens.server.query.Store;
import dev.irlens.server.settings.FindingSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One open document. Its own monitor guards all that changes. */
final class Document {
  /** A first guess at the cost of the whole module, until it has been measured. */
  private static final int CHARACTERS_PER_MILLI = 500;

  final String uri;
  final @Nullable Path file;
  int version;
  Snapshot snapshot;
  History history;
  Store store = new Store();
  Known known = Known.NOTHING;

  /** Read when the settings change, as a keystroke must not wait for the disk. */
  FindingSettings findings = FindingSettings.NONE;

  /** By run, the figures of the last report that was complete, and of the one before. */
  Map<String, List<Resources>> settledFigures = Map.of();

  Map<String, List<Resources>> earlierFigures = Map.of();

  /** The model's findings, or none while they are those of an older text. */
  @Nullable List<Diagnostic> model;

  /** Whether what is known is still to be brought up to date. */
  boolean stale = true;

  /** Why the text is not held, if it is not. */
  @Nullable Diagnostic refusal;

  /** The only work that may publish. */
  @Nullable Work work;

  int lastEdit = -1;
  long sliceMillis;
  long wholeMillis;
  boolean closed;

  Document(String uri, @Nullable Path file, Language language, int version, String text) {
    this.uri = uri;
    this.file = file;
    this.version = version;
    snapshot = language.read(text);
    history = History.of(snapshot);
    wholeMillis = text.length() / CHARACTERS_PER_MILLI;
  }

  /** Applies edits, each of which is worked out on the text that those before it leave. */
  void apply(List<Function<Snapshot, Edit>> edits) {
    var first = snapshot;

    for (var editOf : edits) {
      var before = snapshot;
      var edit = editOf.apply(before);
      snapshot = before.replace(edit.span(), edit.text());
      history = history.then(before, edit, snapshot);
      lastEdit = edit.span().start();
    }
    store = new Store();
    var change = new Change(first, snapshot);
    var earlier = known;
    known = earlier.after(change);
    if (!change.isInvisible() || (!stale && !known.hasAllOf(earlier))) {
      invalidate();
    }
  }

  /** Ends the work under way, and asks for new. */
  void invalidate() {
    stale = true;
    if (work != null) {
      work.cancel();
      work = null;
    }
  }

  void settle(Known whole) {
    known = whole;
    stale = false;
    work = null;
    var figures = new HashMap<String, List<Resources>>();
    whole.report().runs().stream()
        .filter(each -> !each.resources().isEmpty())
        .forEach(each -> figures.put(each.run().id(), each.resources()));
    if (whole.report().stoppedAt() == null
        && !figures.isEmpty()
        && !figures.equals(settledFigures)) {
      earlierFigures = settledFigures;
      settledFigures = figures;
    }
  }
}
