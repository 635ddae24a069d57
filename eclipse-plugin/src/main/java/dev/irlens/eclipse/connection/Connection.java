package dev.irlens.eclipse.connection;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageServer;
import org.jspecify.annotations.Nullable;

/**
 * One run of the server. Messages queue on one thread behind the handshake, so they keep their
 * order, and a full pipe holds up nobody else.
 */
final class Connection {
  private static final int SECONDS_TO_START = 120;
  private static final int SECONDS_TO_END = 3;

  private final ExecutorService writer = Executors.newSingleThreadExecutor(Connection::daemon);
  private final ExecutorService reader = Executors.newCachedThreadPool(Connection::daemon);
  private final CompletableFuture<LanguageServer> ready = new CompletableFuture<>();
  private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<String> ended = new CompletableFuture<>();
  private volatile List<String> tokenTypes = List.of();
  private volatile List<String> completionTriggers = List.of();
  private volatile @Nullable Process process;

  /** The listener is told once why the server is gone, whether or not it was asked to go. */
  @SuppressWarnings("FutureReturnValueIgnored")
  Connection(InitializeParams greeting, Notifications client, BiConsumer<Connection, String> gone) {
    ended.thenAccept(
        reason -> {
          unanswered.forEach(answer -> answer.completeExceptionally(new IOException(reason)));
          writer.shutdown();
          reader.shutdown();
          gone.accept(this, reason);
        });
    writer.execute(() -> start(greeting, client));
  }

  List<String> tokenTypes() {
    return tokenTypes;
  }

  List<String> completionTriggers() {
    return completionTriggers;
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  void send(Consumer<LanguageServer> message) {
    try {
      writer.execute(() -> Optional.ofNullable(ready.getNow(null)).ifPresent(message));
    } catch (RejectedExecutionException e) {
      // The server is gone, and its successor is told everything anew.
    }
  }

  /** Cancelling the answer cancels the request in the server. */
  @SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
  <T> CompletableFuture<T> request(Question<T> question) {
    var answer = new CompletableFuture<T>();
    unanswered.add(answer);
    answer.whenComplete((value, fault) -> unanswered.remove(answer));
    if (ended.isDone()) {
      answer.completeExceptionally(new IOException(ended.join()));
    }
    send(
        server -> {
          var sent = question.to(server);
          sent.whenComplete(
              (value, fault) -> {
                if (fault == null) {
                  answer.complete(value);
                } else {
                  answer.completeExceptionally(fault);
                }
              });
          answer.whenComplete(
              (value, fault) -> {
                if (answer.isCancelled()) {
                  send(unused -> sent.cancel(true));
                }
              });
        });
    return answer;
  }

  /** Asks the server to end, and kills it if it does not. The result tells when it is gone. */
  @SuppressWarnings("FutureReturnValueIgnored")
  CompletableFuture<String> close() {
    request(LanguageServer::shutdown).thenRun(() -> send(LanguageServer::exit));
    CompletableFuture.delayedExecutor(SECONDS_TO_END, SECONDS).execute(this::kill);
    return ended;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void start(InitializeParams greeting, Notifications client) {
    try {
      var started = Launch.start();
      process = started;
      started
          .onExit()
          .thenRun(
              () -> ended.complete("The server ended with status " + started.exitValue() + "."));
      var launcher =
          LSPLauncher.createClientLauncher(
              client, started.getInputStream(), started.getOutputStream(), reader, null);
      launcher.startListening();
      var server = launcher.getRemoteProxy();
      var greeted = server.initialize(greeting);
      unanswered.add(greeted);
      var offered = greeted.get(SECONDS_TO_START, SECONDS).getCapabilities();
      tokenTypes = offered.getSemanticTokensProvider().getLegend().getTokenTypes();
      completionTriggers = offered.getCompletionProvider().getTriggerCharacters();
      server.initialized(new InitializedParams());
      ready.complete(server);
    } catch (IOException
        | ExecutionException
        | TimeoutException
        | InterruptedException
        | RejectedExecutionException e) {
      ended.complete("The server did not start: " + e);
      kill();
    }
  }

  private void kill() {
    var running = process;
    if (running != null && running.isAlive()) {
      running.descendants().forEach(ProcessHandle::destroyForcibly);
      running.toHandle().destroyForcibly();
    }
    ended.complete("The server was stopped.");
  }

  private static Thread daemon(Runnable work) {
    var thread = new Thread(work, "irlens connection");
    thread.setDaemon(true);
    return thread;
  }
}
