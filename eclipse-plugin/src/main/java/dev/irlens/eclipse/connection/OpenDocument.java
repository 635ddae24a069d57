package dev.irlens.eclipse.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.eclipse.core.filebuffers.FileBuffers;
import org.eclipse.core.filebuffers.ITextFileBuffer;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.runtime.ILog;
import org.eclipse.jface.text.DocumentEvent;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.IDocumentListener;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.swt.widgets.Display;
import org.jspecify.annotations.Nullable;

/** A text as the server holds it, however many editors show it. */
public final class OpenDocument {

  /** Called on the UI thread. */
  public interface Observer {
    /** Earlier answers no longer hold, because of an edit or of a new server. */
    default void outdated() {}

    default void diagnosed(List<Diagnostic> diagnostics) {}

    /** LLVM has new results, perhaps for the same text. */
    default void reported() {}

    /** All findings for the text are out. */
    default void settled() {}

    default void closed() {}
  }

  private final IDocument text;
  private final @Nullable IFile file;
  private final TextDocumentIdentifier id;
  private final Sync sync = new Sync();
  private final List<Observer> observers = new CopyOnWriteArrayList<>();
  private final AtomicInteger version = new AtomicInteger();
  private volatile Connection connection;
  private List<Diagnostic> diagnostics = List.of();
  private int diagnosedVersion = -1;
  private List<String> targets = List.of();
  int editors;

  OpenDocument(ITextFileBuffer buffer, Connection first) {
    text = buffer.getDocument();
    file =
        buffer.getLocation() == null
            ? null
            : FileBuffers.getWorkspaceFileAtLocation(buffer.getLocation());
    var uri = buffer.getFileStore().toURI();
    id =
        new TextDocumentIdentifier(
            ("file".equals(uri.getScheme()) ? new File(uri).toPath().toUri() : uri).toString());
    connection = first;
    // Other listeners ask about the new text, so the server must hear of it before they do.
    text.addPrenotifiedDocumentListener(sync);
    moveTo(first);
  }

  public IDocument text() {
    return text;
  }

  /** None for a file outside the workspace. */
  public Optional<IFile> file() {
    return Optional.ofNullable(file);
  }

  public TextDocumentIdentifier id() {
    return id;
  }

  public int version() {
    return version.get();
  }

  /** The targets that the server has figures for. */
  public List<String> targets() {
    return targets;
  }

  public List<String> tokenTypes() {
    return connection.tokenTypes();
  }

  public void observe(Observer observer) {
    observers.add(observer);
    if (diagnosedVersion == version()) {
      observer.diagnosed(diagnostics);
    }
  }

  /** Keeps the first observer of each class, until the document is closed. */
  public void observeOnce(Observer observer) {
    if (observers.stream().noneMatch(observer.getClass()::isInstance)) {
      observe(observer);
    }
  }

  public void forget(Observer observer) {
    observers.remove(observer);
  }

  public <T> CompletableFuture<T> request(Question<T> question) {
    return connection.request(question);
  }

  /** Hands the answer to the UI thread, unless the text has changed by then. */
  public <T> void ask(
      Question<T> question, Consumer<Optional<T>> answered, Consumer<String> refused) {
    int asked = version();
    var unused =
        request(question)
            .whenComplete(
                (answer, fault) ->
                    UiThread.later(
                        () -> {
                          if (asked != version()) {
                            return;
                          }
                          if (fault == null) {
                            answered.accept(Optional.ofNullable(answer));
                          } else {
                            refused.accept(String.valueOf(fault.getMessage()));
                          }
                        }));
  }

  /** For what the user did not ask for, where a failure only goes to the log. */
  public <T> void ask(Question<T> question, Consumer<T> answered) {
    var asked = connection;
    ask(question, answer -> answer.ifPresent(answered), reason -> log(asked, reason));
  }

  /** For the threads that Eclipse lends to hovers and completion. The UI thread gets nothing. */
  public <T> Optional<T> await(Question<T> question, Duration patience) {
    if (Display.getCurrent() != null) {
      return Optional.empty();
    }
    var asked = connection;
    var answer = asked.request(question);
    try {
      return Optional.ofNullable(answer.get(patience.toMillis(), MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      // The server is starting or busy, and the user has moved on.
    } catch (ExecutionException e) {
      log(asked, e.toString());
    }
    answer.cancel(true);
    return Optional.empty();
  }

  void moveTo(Connection next) {
    connection = next;
    var item = new TextDocumentItem(id.getUri(), "llvm", version.incrementAndGet(), text.get());
    next.send(
        server -> server.getTextDocumentService().didOpen(new DidOpenTextDocumentParams(item)));
    observers.forEach(Observer::outdated);
  }

  void close() {
    text.removePrenotifiedDocumentListener(sync);
    version.incrementAndGet();
    connection.send(
        server -> server.getTextDocumentService().didClose(new DidCloseTextDocumentParams(id)));
    observers.forEach(observer -> observer.diagnosed(List.of()));
    observers.forEach(Observer::closed);
  }

  void diagnosed(PublishDiagnosticsParams news) {
    boolean known = diagnosedVersion == version() && diagnostics.equals(news.getDiagnostics());
    if (Objects.equals(news.getVersion(), version()) && !known) {
      diagnostics = news.getDiagnostics();
      diagnosedVersion = version();
      observers.forEach(observer -> observer.diagnosed(diagnostics));
    }
  }

  void setTargets(List<String> targets) {
    this.targets = targets;
  }

  void settledAt(int settled) {
    if (settled == version()) {
      observers.forEach(Observer::settled);
    }
  }

  void reported() {
    observers.forEach(Observer::reported);
  }

  /** The end of a server is reported once, and not for each request that it took along. */
  private static void log(Connection asked, String reason) {
    if (!asked.hasEnded()) {
      ILog.get().warn("irlens: " + reason);
    }
  }

  private final class Sync implements IDocumentListener {
    private Range replaced = new Range();

    @Override
    public void documentAboutToBeChanged(DocumentEvent edit) {
      replaced = Positions.range(text, edit.getOffset(), edit.getOffset() + edit.getLength());
    }

    @Override
    public void documentChanged(DocumentEvent edit) {
      var change =
          new DidChangeTextDocumentParams(
              new VersionedTextDocumentIdentifier(id.getUri(), version.incrementAndGet()),
              List.of(
                  new TextDocumentContentChangeEvent(
                      replaced, Objects.requireNonNullElse(edit.getText(), ""))));
      connection.send(server -> server.getTextDocumentService().didChange(change));
      observers.forEach(Observer::outdated);
    }
  }
}
