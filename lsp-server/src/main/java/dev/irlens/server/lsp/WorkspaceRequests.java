package dev.irlens.server.lsp;

import dev.irlens.server.features.Outline;
import dev.irlens.server.schedule.Scheduler;
import dev.irlens.server.settings.SettingsJson;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWorkspaceFoldersParams;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.WorkspaceSymbol;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.WorkspaceService;

/** The messages that are about no single document. */
record WorkspaceRequests(Server server, Scheduler scheduler, Commands commands)
    implements WorkspaceService {
  private static final int MOST_SYMBOLS = 500;

  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams params) {
    server.settingsChanged(params.getSettings());
  }

  @Override
  public void didChangeWorkspaceFolders(DidChangeWorkspaceFoldersParams params) {
    server.changeFolders(params.getEvent());
  }

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
    if (params.getChanges().stream()
        .anyMatch(change -> change.getUri().endsWith(SettingsJson.FILE))) {
      scheduler.refresh();
    }
  }

  @Override
  public CompletableFuture<Object> executeCommand(ExecuteCommandParams params) {
    return commands.execute(params);
  }

  @Override
  public CompletableFuture<
          Either<List<? extends SymbolInformation>, List<? extends WorkspaceSymbol>>>
      symbol(WorkspaceSymbolParams params) {
    var views = scheduler.views();
    return CompletableFuture.supplyAsync(
        () ->
            Either.forRight(
                views.stream()
                    .flatMap(
                        view ->
                            Outline.matching(
                                    view.snapshot(), view.report().names(), params.getQuery())
                                .stream()
                                .map(
                                    entry ->
                                        new WorkspaceSymbol(
                                            entry.name(),
                                            Convert.kind(entry.kind()),
                                            Either.forLeft(
                                                new Convert(view).location(entry.nameSpan())))))
                    .limit(MOST_SYMBOLS)
                    .toList()));
  }
}
