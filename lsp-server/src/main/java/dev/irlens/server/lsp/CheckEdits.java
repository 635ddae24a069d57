package dev.irlens.server.lsp;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.Gson;
import dev.irlens.server.schedule.Scheduler;
import dev.irlens.server.schedule.View;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.ApplyWorkspaceEditParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;

/**
 * Has an editor without a plugin apply new checks, and asks first if they replace its user's own.
 */
record CheckEdits(Publisher publisher, Scheduler scheduler, View view) {
  private static final MessageActionItem REPLACE = new MessageActionItem("Replace");

  /** The preview is shown only where it is needed. */
  @SuppressWarnings("FutureReturnValueIgnored")
  void apply(JsonNode update, Runnable showPreview) {
    if (update.path("edits").isEmpty()) {
      tell("The checks are up to date.");
    } else if (!update.path("handWritten").asBoolean()) {
      send(update);
    } else {
      showPreview.run();
      var question = new ShowMessageRequestParams(List.of(REPLACE, new MessageActionItem("Keep")));
      question.setType(MessageType.Warning);
      question.setMessage("Replace the checks that were written by hand, as the diff shows?");
      publisher
          .client()
          .showMessageRequest(question)
          .thenAccept(
              answer -> {
                if (REPLACE.equals(answer)) {
                  send(update);
                }
              });
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void send(JsonNode update) {
    var now = scheduler.view(view.uri()).map(View::snapshot);
    if (now.filter(view.snapshot()::equals).isEmpty()) {
      tell("The file was edited meanwhile, so its checks stay as they are.");
      return;
    }
    var edits = List.of(new Gson().fromJson(update.path("edits").toString(), TextEdit[].class));
    publisher
        .client()
        .applyEdit(
            new ApplyWorkspaceEditParams(
                publisher.fitting().edit(new WorkspaceEdit(Map.of(view.uri(), edits)), view),
                "Update checks"));
    update.path("notes").forEach(note -> tell(note.asText()));
  }

  private void tell(String message) {
    publisher.client().showMessage(new MessageParams(MessageType.Info, message));
  }
}
