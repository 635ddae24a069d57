package dev.irlens.server.analysis;

import dev.irlens.codegen.backend.Remarks;
import dev.irlens.model.syntax.StatementParser;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.server.work.WorkQueue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What all analyses of one process share: the queue, the child processes and the toolchains. */
public final class Engine implements AutoCloseable {
  private final WorkQueue queue = new WorkQueue(Runtime.getRuntime().availableProcessors());
  private final Processes processes = new Processes();
  private final Toolchains toolchains = new Toolchains(processes, bundledFolder());

  public WorkQueue queue() {
    return queue;
  }

  public Processes processes() {
    return processes;
  }

  public Toolchains toolchains() {
    return toolchains;
  }

  /** Loads, on another thread, what the first analysis would otherwise wait for. */
  public static void warmUp() {
    Runnable load =
        () -> {
          StatementParser.warmUp();
          Remarks.warmUp();
        };
    Processes.daemons("warm-up-%d").newThread(load).start();
  }

  @Override
  public void close() {
    processes.close();
  }

  private static @Nullable Path bundledFolder() {
    return Optional.ofNullable(System.getProperty("irlens.bundled"))
        .map(Path::of)
        .filter(Files::isDirectory)
        .orElse(null);
  }
}
