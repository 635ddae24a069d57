package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.server.query.Knowledge;
import dev.irlens.server.query.MirPressures;
import dev.irlens.server.query.Query;
import dev.irlens.server.query.UpdatedChecks;
import dev.irlens.server.schedule.Inquiries;
import dev.irlens.server.schedule.Scheduler;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeActionCapabilities;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeLensWorkspaceCapabilities;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InlayHintWorkspaceCapabilities;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.SemanticTokensWorkspaceCapabilities;
import org.eclipse.lsp4j.ShowDocumentCapabilities;
import org.eclipse.lsp4j.TextDocumentClientCapabilities;
import org.eclipse.lsp4j.WindowClientCapabilities;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.jspecify.annotations.Nullable;

/** Tells the editor what the scheduler has found, as far as it can take it. */
final class Publisher implements Scheduler.Listener, Inquiries.Listener {
  private volatile @Nullable Client client;
  private volatile ClientCapabilities capabilities = new ClientCapabilities();

  private volatile boolean isHelix;
  private volatile boolean hasPlugin;

  void connect(Client editor) {
    client = editor;
  }

  void meet(InitializeParams editor) {
    capabilities = requireNonNullElse(editor.getCapabilities(), new ClientCapabilities());
    hasPlugin = capabilities.getExperimental() instanceof JsonObject own && own.has("irlensViews");
    isHelix = editor.getClientInfo() != null && "helix".equals(editor.getClientInfo().getName());
  }

  Client client() {
    return requireNonNull(client);
  }

  Fitting fitting() {
    return new Fitting(capabilities);
  }

  /** Whether the editor has a capability, however much of the way to it is left out. */
  boolean can(Function<Optional<ClientCapabilities>, Optional<Boolean>> capability) {
    return capability.apply(Optional.of(capabilities)).orElse(false);
  }

  /** Whether the editor, like Helix, could show what a lens opens, but has no lenses. */
  boolean showsNoLenses() {
    return showsDocuments()
        && Optional.ofNullable(capabilities.getTextDocument())
            .map(TextDocumentClientCapabilities::getCodeLens)
            .isEmpty();
  }

  /**
   * Whether its plugin has no views of its own, and it can open a text or asks for nothing else.
   */
  boolean wantsViewsAsActions(CodeActionParams asked) {
    var only = Optional.ofNullable(asked.getContext()).map(CodeActionContext::getOnly);
    return !hasPlugin
        && (showsDocuments() || only.equals(Optional.of(List.of(CodeActionKind.Source))));
  }

  private boolean takesStatus() {
    return capabilities.getExperimental() instanceof JsonObject experimental
        && experimental.has("irlensStatus")
        && !experimental.get("irlensStatus").toString().equals("false");
  }

  boolean showsDisabledActions() {
    return can(
        all ->
            all.map(ClientCapabilities::getTextDocument)
                .map(TextDocumentClientCapabilities::getCodeAction)
                .map(CodeActionCapabilities::getDisabledSupport));
  }

  /** Helix does without announcing it. */
  boolean showsDocuments() {
    return isHelix
        || can(
            all ->
                all.map(ClientCapabilities::getWindow)
                    .map(WindowClientCapabilities::getShowDocument)
                    .map(ShowDocumentCapabilities::isSupport));
  }

  @Override
  public void publish(View view, List<Diagnostic> diagnostics, boolean idle) {
    var convert = new Convert(view);
    client()
        .publishDiagnostics(
            new PublishDiagnosticsParams(
                view.uri(),
                diagnostics.stream().map(convert::diagnostic).toList(),
                view.version()));
    if (takesStatus()) {
      var status =
          new LinkedHashMap<String, Object>(
              Map.of(
                  "uri",
                  view.uri(),
                  "version",
                  view.version(),
                  "state",
                  idle ? "idle" : "working"));
      Optional.ofNullable(view.report().toolchain())
          .ifPresent(toolchain -> status.put("toolchain", toolchain.version()));
      status.put(
          "targets", view.report().resources().stream().map(Resources::target).distinct().toList());
      var runs = new ArrayList<Map<String, String>>();
      for (var results : view.report().runs()) {
        var run = results.run();
        runs.add(
            run.generatesCode()
                ? Map.of("id", run.id(), "title", run.title(), "target", run.target().name())
                : Map.of("id", run.id(), "title", run.title()));
      }
      status.put("runs", runs);
      client().status(status);
    }
    // Only now can the editor's request for colours start the search for divergent values.
    if (idle && Inquiries.runsOf(view).stream().anyMatch(run -> run.target().backend().isGpu())) {
      refreshColours();
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void reported() {
    if (can(
        all ->
            all.map(ClientCapabilities::getWorkspace)
                .map(WorkspaceClientCapabilities::getCodeLens)
                .map(CodeLensWorkspaceCapabilities::getRefreshSupport))) {
      client().refreshCodeLenses();
    }
    refreshHints();
  }

  @Override
  public void answered(Query<?> query) {
    if (query instanceof Knowledge.Remarks || query instanceof MirPressures) {
      refreshHints();
    } else if (query instanceof Knowledge.Divergence) {
      refreshColours();
    } else if (query instanceof UpdatedChecks.Missing) {
      reported();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void refreshColours() {
    if (can(
        all ->
            all.map(ClientCapabilities::getWorkspace)
                .map(WorkspaceClientCapabilities::getSemanticTokens)
                .map(SemanticTokensWorkspaceCapabilities::getRefreshSupport))) {
      client().refreshSemanticTokens();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void refreshHints() {
    if (can(
        all ->
            all.map(ClientCapabilities::getWorkspace)
                .map(WorkspaceClientCapabilities::getInlayHint)
                .map(InlayHintWorkspaceCapabilities::getRefreshSupport))) {
      client().refreshInlayHints();
    }
  }

  @Override
  public void failed(Throwable cause) {
    client()
        .logMessage(
            new MessageParams(
                MessageType.Error, com.google.common.base.Throwables.getStackTraceAsString(cause)));
  }
}
