package dev.irlens.server.schedule;

import static java.util.Objects.requireNonNull;

import dev.irlens.passes.tool.Processes;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Notices that a tool, a plugin or a settings file has changed. */
final class Watcher {
  private final Set<Path> files = ConcurrentHashMap.newKeySet();
  private final Runnable changed;
  private @Nullable WatchService service;

  Watcher(Runnable changed) {
    this.changed = changed;
  }

  synchronized void watch(Path file) {
    try {
      if (service == null) {
        var started = FileSystems.getDefault().newWatchService();
        service = started;
        Processes.daemons("watcher-%d").newThread(() -> listen(started)).start();
      }
      requireNonNull(file.getParent())
          .register(
              service,
              StandardWatchEventKinds.ENTRY_CREATE,
              StandardWatchEventKinds.ENTRY_MODIFY,
              StandardWatchEventKinds.ENTRY_DELETE);
      files.add(file);
    } catch (IOException e) {
      // The change is then noticed at the next edit.
    }
  }

  private void listen(WatchService events) {
    try {
      while (true) {
        var key = events.take();
        if (key.pollEvents().stream()
            .anyMatch(
                event ->
                    event.context() instanceof Path name
                        && files.contains(((Path) key.watchable()).resolve(name)))) {
          changed.run();
        }
        key.reset();
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      Thread.currentThread().interrupt();
    }
  }
}
