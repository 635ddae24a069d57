package dev.irlens.server.schedule;

import static java.util.Objects.requireNonNull;

import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.settings.SettingsJson;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.time.Instant;
import java.util.List;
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

  /** Watches the files besides the text that a report depends on. */
  void watchInputs(Request request, Report report, Instant started) {
    var file = request.file();
    for (var folder = file == null ? null : file.getParent();
        folder != null;
        folder = folder.getParent()) {
      var settings = folder.resolve(SettingsJson.FILE);
      if (Files.exists(settings)
          || request.trust().workspace().stream().anyMatch(settings::startsWith)) {
        watch(settings);
      }
    }
    var toolchain = report.toolchain();
    if (toolchain == null) {
      return;
    }
    for (var tool : List.of("opt", "llc")) {
      Stamp.files(toolchain, tool, List.of()).forEach(this::watch);
    }
    for (var results : report.runs()) {
      // A file that changed during the run is one that a tool writes, and would start it for ever.
      results.run().files().stream()
          .filter(named -> named.toFile().lastModified() < started.toEpochMilli())
          .forEach(this::watch);
    }
  }

  private synchronized void watch(Path file) {
    if (files.contains(file)) {
      return;
    }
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

  /** A clean rebuild removes a folder and makes it anew, which its parent sees. */
  private void lost(Path folder) {
    files.removeIf(file -> folder.equals(file.getParent()));
    var outermost = folder;
    for (var parent = folder.getParent();
        parent != null && Files.notExists(parent);
        parent = parent.getParent()) {
      outermost = parent;
    }
    watch(outermost);
    changed.run();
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
        if (!key.reset()) {
          lost((Path) key.watchable());
        }
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      Thread.currentThread().interrupt();
    }
  }
}
