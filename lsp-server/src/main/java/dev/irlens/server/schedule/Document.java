package dev.irlens.server.schedule;

import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Request;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One open document. Its own monitor guards all that changes. */
final class Document {
  /** A first guess at the cost of the whole module, until it has been measured. */
  private static final int CHARACTERS_PER_MILLI = 500;

  /** One run of the background stages. */
  static final class Work {
    final Cancellation cancellation = new Cancellation();
    final Request request;
    final List<Diagnostic> model;

    /**
     * The edits to comments and blanks since it started, which its results are moved along with.
     */
    final List<Edit> since = new ArrayList<>();

    Work(Request request, List<Diagnostic> model) {
      this.request = request;
      this.model = model;
    }

    Report move(Report report) {
      var moved = report;
      for (var edit : since) {
        moved = moved.move(edit);
      }
      return moved;
    }
  }

  final String uri;
  final @Nullable Path file;
  int version;
  Snapshot snapshot;
  History history;
  Report report = Report.NONE;
  List<Resources> earlier = List.of();

  /** The figures of the last report that was complete. */
  List<Resources> settledResources = List.of();

  /** The model's findings, or none while they are those of an older text. */
  @Nullable List<Diagnostic> model;

  /** Whether the report is still to be brought up to date. */
  boolean stale = true;

  /** Why the text is not held, if it is not. */
  @Nullable Diagnostic refusal;

  @Nullable Work work;
  int lastEdit = -1;
  long sliceMillis;
  long wholeMillis;
  boolean closed;

  Document(String uri, @Nullable Path file, int version, String text) {
    this.uri = uri;
    this.file = file;
    this.version = version;
    snapshot = Snapshot.of(text);
    history = History.of(snapshot);
    wholeMillis = text.length() / CHARACTERS_PER_MILLI;
  }

  void apply(Edit edit) {
    var before = snapshot;
    snapshot = before.replace(edit.span(), edit.text());
    history = history.then(before, edit, snapshot);
    model = null;
    lastEdit = edit.span().start();
    if (Trivia.only(before, snapshot, edit)) {
      if (work != null) {
        work.since.add(edit);
      }
    } else {
      invalidate();
      for (var part : before.partsIn(edit.span())) {
        var name = part.name();
        var extent =
            part.section().isFunction()
                ? part.span()
                : new Span(part.start(), part.start() + part.section().length());
        if (edit.span().start() <= extent.end() && extent.start() <= edit.span().end()) {
          report = report.without(extent, name == null ? Set.of() : Set.of(name));
        }
      }
    }
    report = report.move(edit);
  }

  /** Ends the work under way, and asks for new. */
  void invalidate() {
    stale = true;
    if (work != null) {
      work.cancellation.cancel();
      work = null;
    }
  }

  void settle(Report whole) {
    report = whole;
    stale = false;
    work = null;
    if (!whole.resources().isEmpty() && !whole.resources().equals(settledResources)) {
      earlier = settledResources;
      settledResources = whole.resources();
    }
  }
}
