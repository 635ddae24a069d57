package dev.irlens.eclipse.connection;

import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.services.LanguageServer;

/** A request that is sent when its turn comes. */
public interface Question<T> {
  CompletableFuture<T> to(LanguageServer server);
}
