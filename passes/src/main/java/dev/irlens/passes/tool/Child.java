package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** One running tool, from its start to the removal of its directory. */
final class Child implements AutoCloseable {
  private static final int MOST_OUTPUT = 512 << 20;
  private static final int MOST_ERRORS = 128 << 20;
  private static final long POLL_MILLIS = 200;
  private static final int KILLED_FOR_CPU_TIME = 128 + 24;

  /** The kernel's limit on CPU time comes first, as LLVM then says where it was. */
  private static final int PATIENCE = 3;

  private static final long MOST_MEMORY =
      Long.getLong(
          "irlens.toolMemory",
          ((com.sun.management.OperatingSystemMXBean)
                      java.lang.management.ManagementFactory.getOperatingSystemMXBean())
                  .getTotalMemorySize()
              / 2);

  private static final Optional<Path> SETPRIV = SearchPath.system("setpriv");
  private static final Optional<Path> PRLIMIT = SearchPath.system("prlimit");
  private static final Optional<Path> NICE = SearchPath.system("nice");

  private final Launch launch;
  private final Scratch scratch = new Scratch();
  private final Process process;
  private volatile Outcome.Ending ending = Outcome.Ending.EXITED;

  Child(Launch launch) {
    this.launch = launch;
    var command = new ArrayList<String>();
    SETPRIV.ifPresent(tool -> command.addAll(List.of(tool.toString(), "--pdeathsig", "KILL")));
    PRLIMIT.ifPresent(
        tool ->
            command.addAll(
                List.of(tool.toString(), "--core=0", "--cpu=" + launch.limit().toSeconds() + ":")));
    NICE.ifPresent(tool -> command.add(tool.toString()));
    command.addAll(launch.command());
    var builder =
        new ProcessBuilder(command)
            .directory(requireNonNullElse(launch.directory(), scratch.path()).toFile())
            .redirectErrorStream(launch.mergeErrors());
    builder
        .environment()
        .putAll(
            Map.of(
                "LLVM_DISABLE_SYMBOLIZATION",
                "1",
                "FILECHECK_OPTS",
                "--dump-input=never",
                "TMPDIR",
                scratch.path().toString()));
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    try {
      process = builder.start();
    } catch (IOException e) {
      scratch.close();
      throw new ToolException("Cannot start " + launch.command().get(0), e);
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  Outcome finish(byte[] input, Executor threads) {
    threads.execute(() -> feed(input));
    var output =
        CompletableFuture.supplyAsync(() -> drain(process.getInputStream(), MOST_OUTPUT), threads);
    var errors =
        CompletableFuture.supplyAsync(() -> drain(process.getErrorStream(), MOST_ERRORS), threads);
    long deadline =
        System.nanoTime() + launch.limit().toNanos() * (PRLIMIT.isPresent() ? PATIENCE : 1);
    try {
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (System.nanoTime() > deadline) {
          stop(Outcome.Ending.TIMED_OUT);
        } else if (residentBytes() > MOST_MEMORY) {
          stop(Outcome.Ending.OUT_OF_MEMORY);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    var text = new String(errors.join(), UTF_8);
    var bytes = output.join();
    int status = process.exitValue();
    return new Outcome(
        status == KILLED_FOR_CPU_TIME ? Outcome.Ending.TIMED_OUT : ending,
        status,
        bytes,
        text,
        files());
  }

  void kill() {
    var descendants = process.isAlive() ? process.descendants().toList() : List.<ProcessHandle>of();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    kill();
    process.destroyForcibly().onExit().join();
    scratch.close();
  }

  private void stop(Outcome.Ending reason) {
    ending = reason;
    kill();
  }

  private void feed(byte[] input) {
    try (var stream = process.getOutputStream()) {
      stream.write(input);
    } catch (IOException e) {
      // The tool ended before it read everything, and its status says why.
    }
  }

  private byte[] drain(InputStream stream, int most) {
    int limit = (int) Math.min(most, Runtime.getRuntime().maxMemory() / 8);
    try (stream) {
      var bytes = stream.readNBytes(limit);
      if (bytes.length < limit) {
        return bytes;
      }
      stop(Outcome.Ending.FLOODED);
    } catch (IOException e) {
      // The stream is closed when the process is killed.
    }
    return new byte[0];
  }

  private long residentBytes() {
    try {
      return Long.parseLong(
              Files.readString(Path.of("/proc/" + process.pid() + "/statm")).split(" ")[1])
          * 4096;
    } catch (IOException e) {
      return 0;
    }
  }

  private Map<String, byte[]> files() {
    var files = new HashMap<String, byte[]>();
    try (var entries = Files.newDirectoryStream(scratch.path(), "result.*")) {
      for (var entry : entries) {
        files.put(entry.getFileName().toString(), Files.readAllBytes(entry));
      }
    } catch (IOException e) {
      throw new ToolException("Cannot read what " + launch.command().get(0) + " wrote", e);
    }
    return files;
  }
}
