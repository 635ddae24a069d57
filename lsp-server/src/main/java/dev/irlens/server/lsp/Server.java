package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.features.Highlighting;
import dev.irlens.server.schedule.Inquiries;
import dev.irlens.server.schedule.Scheduler;
import dev.irlens.server.settings.CacheFolder;
import dev.irlens.server.settings.Settings;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.settings.SettingsJson;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionOptions;
import org.eclipse.lsp4j.CodeLensOptions;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.ConfigurationItem;
import org.eclipse.lsp4j.ConfigurationParams;
import org.eclipse.lsp4j.ExecuteCommandOptions;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.RenameOptions;
import org.eclipse.lsp4j.SemanticTokensLegend;
import org.eclipse.lsp4j.SemanticTokensWithRegistrationOptions;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.SignatureHelpOptions;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.WorkDoneProgressCancelParams;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.WorkspaceFoldersChangeEvent;
import org.eclipse.lsp4j.WorkspaceFoldersOptions;
import org.eclipse.lsp4j.WorkspaceServerCapabilities;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageConsumer;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** The life of a connection: the handshake, the settings, and the end. */
public final class Server implements LanguageServer {
  private static final String CACHE = "cache";

  private final String version;
  private final Processes processes;
  private final Publisher publisher = new Publisher();
  private final Scheduler scheduler;
  private final TextRequests text;
  private final WorkspaceRequests workspace;
  private final Commands commands;
  private final CompletableFuture<Integer> exit = new CompletableFuture<>();
  private final Set<Path> folders = ConcurrentHashMap.newKeySet();
  private Settings settings = Settings.NONE;
  private String cache = "";
  private boolean trusted;
  private final List<Path> trustedFolders = new ArrayList<>();
  private volatile boolean shutDown;

  private Server(Engine engine, String version) {
    this.version = version;
    processes = engine.processes();
    scheduler = new Scheduler(engine, publisher);
    var pins = new Pins(publisher);
    commands = new Commands(engine, scheduler, publisher, pins);
    var inquiries = new Inquiries(engine, publisher);
    text =
        new TextRequests(scheduler, publisher, inquiries, new CheckOffers(engine, inquiries), pins);
    workspace = new WorkspaceRequests(this, scheduler, commands);
  }

  /** Serves until the editor says to exit or goes away, and gives the exit status. */
  public static int serve(Engine engine, String version, InputStream in, OutputStream out) {
    var server = new Server(engine, version);
    var methods = new HashMap<>(ServiceEndpoints.getSupportedMethods(Client.class));
    methods.putAll(ServiceEndpoints.getSupportedMethods(Server.class));
    var json = new MessageParser(methods);
    var remote =
        new RemoteEndpoint(
            new StreamMessageConsumer(out, json),
            ServiceEndpoints.toEndpoint(server),
            Lifecycle::errorFor);
    json.setMethodProvider(remote);
    server.publisher.connect(ServiceEndpoints.toServiceObject(remote, Client.class));
    Processes.daemons("protocol-%d")
        .newThread(
            () -> {
              try (var reader = new MessageReader(in, json, remote, server.scheduler)) {
                reader.listen(new Lifecycle(remote));
              } finally {
                server.exit();
              }
            })
        .start();
    return server.exit.join();
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
    publisher.meet(params);
    @SuppressWarnings("deprecation")
    var root = Stream.ofNullable(params.getRootUri());
    Stream.concat(
            root,
            requireNonNullElse(params.getWorkspaceFolders(), List.<WorkspaceFolder>of()).stream()
                .map(WorkspaceFolder::getUri))
        .flatMap(uri -> Stream.ofNullable(Convert.file(uri)))
        .forEach(folders::add);
    if (params.getInitializationOptions() instanceof JsonObject options) {
      // Trust is given at the start alone, as later settings may come from the workspace itself.
      trusted = String.valueOf(options.get("trusted")).equals("true");
      if (options.get("trustedFolders") instanceof com.google.gson.JsonArray uris) {
        uris.forEach(
            uri ->
                Optional.of(uri)
                    .filter(JsonElement::isJsonPrimitive)
                    .map(text -> Convert.file(text.getAsString()))
                    .ifPresent(trustedFolders::add));
      }
    }
    // An editor on another machine or in another container has no process here.
    Optional.ofNullable(params.getProcessId()).flatMap(ProcessHandle::of).ifPresent(this::exitWith);
    configure(params.getInitializationOptions());
    return CompletableFuture.completedFuture(
        new InitializeResult(capabilities(), new ServerInfo("irlens", version)));
  }

  @Override
  public CompletableFuture<Object> shutdown() {
    shutDown = true;
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void exit() {
    exit.complete(shutDown ? 0 : 1);
  }

  @Override
  public void setTrace(SetTraceParams params) {}

  @Override
  public void cancelProgress(WorkDoneProgressCancelParams params) {
    commands.cancel(String.valueOf(params.getToken().get()));
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return text;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return workspace;
  }

  /** An editor that only says that its settings have changed is asked for them. */
  void settingsChanged(@Nullable Object json) {
    if (own(json).isPresent() || !pullSettings()) {
      configure(json);
    }
  }

  /** Some editors send no settings until they change. */
  @Override
  public void initialized(InitializedParams params) {
    pullSettings();
  }

  /** Gives whether the editor can be asked. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private boolean pullSettings() {
    boolean answers =
        publisher.can(
            all ->
                all.map(ClientCapabilities::getWorkspace)
                    .map(WorkspaceClientCapabilities::getConfiguration));
    if (answers) {
      var section = new ConfigurationItem();
      section.setSection("irlens");
      publisher
          .client()
          .configuration(new ConfigurationParams(List.of(section)))
          .thenAccept(all -> all.forEach(this::configure));
    }
    return answers;
  }

  private synchronized void configure(@Nullable Object json) {
    try {
      settings = own(json).map(found -> SettingsJson.fromEditor(found.toString())).orElse(settings);
      cache = own(json).map(Server::cacheIn).orElse(cache);
      processes.cacheIn(CacheFolder.of(cache, trusted));
    } catch (SettingsException e) {
      publisher
          .client()
          .showMessage(new MessageParams(MessageType.Error, "irlens: " + e.getMessage()));
    }
    scheduler.configure(
        settings,
        new Trust(trusted, folders.stream().sorted().toList()),
        List.copyOf(trustedFolders));
  }

  void changeFolders(WorkspaceFoldersChangeEvent change) {
    change.getAdded().stream()
        .flatMap(folder -> Stream.ofNullable(Convert.file(folder.getUri())))
        .forEach(folders::add);
    change.getRemoved().stream()
        .flatMap(folder -> Stream.ofNullable(Convert.file(folder.getUri())))
        .forEach(folders::remove);
    configure(null);
  }

  /**
   * The settings, which stand alone or under {@code irlens}. Editors also send those of other
   * servers.
   */
  private static Optional<JsonObject> own(@Nullable Object json) {
    if (!(json instanceof JsonObject all)) {
      return Optional.empty();
    }
    return all.get("irlens") instanceof JsonObject section
        ? Optional.of(section)
        : Optional.of(all)
            .filter(any -> all.has(CACHE) || SettingsJson.KEYS.stream().anyMatch(all::has));
  }

  /** It is the server's own setting, which no {@code irlens.json} has. */
  private static String cacheIn(JsonObject settings) {
    return settings.get(CACHE) instanceof JsonPrimitive text ? text.getAsString().strip() : "";
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void exitWith(ProcessHandle editor) {
    editor.onExit().thenRun(this::exit);
  }

  private static ServerCapabilities capabilities() {
    var all = new ServerCapabilities();
    all.setTextDocumentSync(TextDocumentSyncKind.Incremental);
    all.setHoverProvider(true);
    all.setDefinitionProvider(true);
    all.setDeclarationProvider(true);
    all.setReferencesProvider(true);
    all.setDocumentHighlightProvider(true);
    all.setRenameProvider(new RenameOptions(true));
    all.setDocumentSymbolProvider(true);
    all.setWorkspaceSymbolProvider(true);
    all.setCallHierarchyProvider(true);
    all.setFoldingRangeProvider(true);
    all.setSelectionRangeProvider(true);
    all.setDocumentFormattingProvider(true);
    all.setDocumentRangeFormattingProvider(true);
    all.setInlayHintProvider(true);
    all.setCodeLensProvider(new CodeLensOptions(false));
    all.setCodeActionProvider(
        new CodeActionOptions(List.of(CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite)));
    all.setCompletionProvider(new CompletionOptions(false, List.of("%", "@", "#", "!")));
    all.setSignatureHelpProvider(new SignatureHelpOptions(List.of("(", ",")));
    all.setExecuteCommandProvider(new ExecuteCommandOptions(Commands.NAMES));
    var kinds =
        Arrays.stream(Highlighting.Kind.values())
            .map(kind -> kind.name().toLowerCase(Locale.ROOT))
            .toList();
    all.setSemanticTokensProvider(
        new SemanticTokensWithRegistrationOptions(
            new SemanticTokensLegend(kinds, Structure.MODIFIERS), true, true));
    var folderOptions = new WorkspaceFoldersOptions();
    folderOptions.setSupported(true);
    folderOptions.setChangeNotifications(true);
    all.setWorkspace(new WorkspaceServerCapabilities(folderOptions));
    return all;
  }
}
