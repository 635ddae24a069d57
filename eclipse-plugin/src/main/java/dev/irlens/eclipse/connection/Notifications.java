package dev.irlens.eclipse.connection;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.core.runtime.ILog;
import org.eclipse.core.runtime.IStatus;
import org.eclipse.core.runtime.Status;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.services.LanguageClient;

/** What the server says unasked. LSP4J calls these methods, on its own thread. */
public final class Notifications implements LanguageClient {
  private final Collection<OpenDocument> documents;

  Notifications(Collection<OpenDocument> documents) {
    this.documents = documents;
  }

  @Override
  public void publishDiagnostics(PublishDiagnosticsParams params) {
    about(params.getUri(), document -> document.diagnosed(params));
  }

  @JsonNotification("irlens/status")
  public void status(JsonObject status) {
    var targets =
        status.getAsJsonArray("targets").asList().stream().map(JsonElement::getAsString).toList();
    var uri = status.get("uri").getAsString();
    about(uri, document -> document.setTargets(targets));
    if (status.get("state").getAsString().equals("idle")) {
      about(uri, document -> document.settledAt(status.get("version").getAsInt()));
    }
  }

  @Override
  public CompletableFuture<Void> refreshCodeLenses() {
    UiThread.later(() -> documents.forEach(OpenDocument::reported));
    // LSP4J writes the answer on the thread that completes it, and the reader must never block.
    return CompletableFuture.runAsync(
        () -> {}, CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS));
  }

  @Override
  public CompletableFuture<Void> refreshInlayHints() {
    return refreshCodeLenses();
  }

  @Override
  public void showMessage(MessageParams message) {
    UiThread.tell(message.getMessage());
  }

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams message) {
    showMessage(message);
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void logMessage(MessageParams message) {
    int severity = message.getType() == MessageType.Error ? IStatus.ERROR : IStatus.INFO;
    ILog.get().log(new Status(severity, Notifications.class, message.getMessage()));
  }

  @Override
  public void telemetryEvent(Object event) {}

  private void about(String uri, Consumer<OpenDocument> news) {
    UiThread.later(
        () -> documents.stream().filter(each -> each.id().getUri().equals(uri)).forEach(news));
  }
}
