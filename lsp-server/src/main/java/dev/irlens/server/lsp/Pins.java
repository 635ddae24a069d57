package dev.irlens.server.lsp;

import dev.irlens.server.query.Pinned;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The base that is pinned for each open document. */
final class Pins {
  private final Map<String, Pinned> byUri = new ConcurrentHashMap<>();
  private final Publisher publisher;

  Pins(Publisher publisher) {
    this.publisher = publisher;
  }

  @Nullable Pinned of(String uri) {
    return byUri.get(uri);
  }

  void pin(String uri, Pinned base) {
    byUri.put(uri, base);
    publisher.reported();
  }

  void unpin(String uri) {
    if (byUri.remove(uri) != null) {
      publisher.reported();
    }
  }
}
