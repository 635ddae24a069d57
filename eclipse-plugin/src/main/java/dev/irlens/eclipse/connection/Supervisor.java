package dev.irlens.eclipse.connection;

import dev.irlens.eclipse.settings.Setting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.core.filebuffers.FileBuffers;
import org.eclipse.core.resources.IResourceChangeEvent;
import org.eclipse.core.resources.IResourceChangeListener;
import org.eclipse.core.resources.IResourceDelta;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.ILog;
import org.eclipse.jface.text.IDocument;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWorkspaceFoldersParams;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.ui.texteditor.ITextEditor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one server running for the workbench, and its documents open in it. Documents change on the
 * UI thread, so a server is replaced there too, and no edit can fall between two of them.
 */
public final class Supervisor {
  public static final Supervisor INSTANCE = new Supervisor();

  private static final int MOST_DEATHS = 5;
  private static final Duration REMEMBERED = Duration.ofMinutes(3);

  private final Map<IDocument, OpenDocument> documents = new ConcurrentHashMap<>();
  private final List<Instant> deaths = new ArrayList<>();
  private final IResourceChangeListener projectListener = this::resourcesChanged;
  private Projects projects = new Projects(List.of(), List.of());
  private volatile @Nullable Connection connection;

  private Supervisor() {}

  /** Each call needs its {@link #release}. A text that no file stands behind is not served. */
  public Optional<OpenDocument> acquire(IDocument text) {
    var buffer = FileBuffers.getTextFileBufferManager().getTextFileBuffer(text);
    if (buffer == null || buffer.getFileStore() == null) {
      return Optional.empty();
    }
    var running = started();
    var document = documents.computeIfAbsent(text, unused -> new OpenDocument(buffer, running));
    document.editors++;
    return Optional.of(document);
  }

  /** For what is about no open document. */
  public <T> CompletableFuture<T> request(Question<T> question) {
    return started().request(question);
  }

  public void release(OpenDocument document) {
    if (--document.editors == 0) {
      documents.remove(document.text());
      document.close();
    }
  }

  public Optional<OpenDocument> find(@Nullable IDocument text) {
    return Optional.ofNullable(text).map(documents::get);
  }

  public Optional<OpenDocument> find(ITextEditor editor) {
    return Optional.ofNullable(editor.getDocumentProvider())
        .flatMap(provider -> find(provider.getDocument(editor.getEditorInput())));
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  public void restart() {
    Optional.ofNullable(connection).ifPresent(Connection::close);
    projects = Projects.now();
    var next =
        new Connection(
            Greeting.of(projects),
            new Notifications(documents.values()),
            (gone, reason) -> UiThread.later(() -> replace(gone, reason)));
    connection = next;
    documents.values().forEach(document -> document.moveTo(next));
  }

  public List<String> completionTriggers() {
    return Optional.ofNullable(connection).map(Connection::completionTriggers).orElse(List.of());
  }

  public void settingsChanged() {
    var change = new DidChangeConfigurationParams(Map.of("irlens", Setting.all()));
    send(server -> server.getWorkspaceService().didChangeConfiguration(change));
  }

  /** The server reads trust only as it starts. */
  public void projectsChanged() {
    var now = Projects.now();
    if (connection != null && !now.trusted().equals(projects.trusted())) {
      restart();
    } else if (!now.equals(projects)) {
      var change = new DidChangeWorkspaceFoldersParams(now.since(projects));
      projects = now;
      send(server -> server.getWorkspaceService().didChangeWorkspaceFolders(change));
    }
  }

  /** Returns when the server is gone. */
  public void stop() {
    var last = connection;
    connection = null;
    if (last != null) {
      ResourcesPlugin.getWorkspace().removeResourceChangeListener(projectListener);
      last.close().join();
    }
  }

  private Connection started() {
    if (connection == null) {
      ResourcesPlugin.getWorkspace()
          .addResourceChangeListener(projectListener, IResourceChangeEvent.POST_CHANGE);
      restart();
    }
    return Objects.requireNonNull(connection);
  }

  private void send(Consumer<LanguageServer> message) {
    Optional.ofNullable(connection).ifPresent(current -> current.send(message));
  }

  private void replace(Connection gone, String reason) {
    if (!gone.equals(connection)) {
      return;
    }
    ILog.get().warn("irlens: " + reason);
    var now = Instant.now();
    deaths.add(now);
    deaths.removeIf(death -> death.plus(REMEMBERED).isBefore(now));
    if (deaths.size() < MOST_DEATHS) {
      restart();
    } else {
      deaths.clear();
      UiThread.tell(
          reason
              + " It has failed "
              + MOST_DEATHS
              + " times, so it stays off until you choose Restart irlens in the editor's menu."
              + " Its messages are in "
              + Launch.log()
              + ".");
    }
  }

  private void resourcesChanged(IResourceChangeEvent event) {
    for (var project : event.getDelta().getAffectedChildren()) {
      if (project.getKind() != IResourceDelta.CHANGED
          || (project.getFlags()
                  & (IResourceDelta.OPEN | IResourceDelta.DESCRIPTION | IResourceDelta.REPLACED))
              != 0) {
        UiThread.later(this::projectsChanged);
        return;
      }
    }
  }
}
