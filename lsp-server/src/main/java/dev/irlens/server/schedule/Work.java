package dev.irlens.server.schedule;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.query.Store;
import dev.irlens.server.work.Promise;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The background stages for one text. Edits that no tool would notice leave it running. The
 * document's monitor guards it.
 */
final class Work {
  final Request request;
  final Store store;
  private final List<Diagnostic> model;
  private @Nullable Promise<?> step;

  Work(Request request, Store store, List<Diagnostic> model) {
    this.request = request;
    this.store = store;
    this.model = model;
  }

  boolean isOfSoundText() {
    return !Diagnostic.anyError(model);
  }

  void continueWith(Promise<?> next) {
    step = next;
  }

  void cancel() {
    if (step != null) {
      step.cancel();
    }
  }

  /** What it has found, in a later text. */
  Known in(Snapshot now, Known found) {
    return now.equals(request.snapshot())
        ? found
        : found.after(new Change(request.snapshot(), now));
  }
}
