package dev.irlens.server.lsp;

import java.util.Map;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.services.LanguageClient;

/** An editor, with the one notification that irlens adds to LSP. */
public interface Client extends LanguageClient {
  /**
   * Takes {@code uri}, {@code version}, {@code state}, and once they are known {@code toolchain}
   * and {@code targets}.
   */
  @JsonNotification("irlens/status")
  void status(Map<String, Object> status);
}
