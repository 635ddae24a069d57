package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One running tool, from its start to the removal of its directory. */
final class Child implements AutoCloseable {
  private static final int MOST_OUTPUT = 512 << 20;
  private static final int MOST_ERRORS = 128 << 20;
  private static final long POLL_MILLIS = 200;
  static final int KILLED_FOR_CPU_TIME = 128 + 24;

  /** The kernel's limit on CPU time comes first, as LLVM then says where it was. */
  private static final int PATIENCE = 3;

  /** Asking takes long, and most tools end before the first look at them. */
  private static final Supplier<Long> MOST_MEMORY = Suppliers.memoize(Child::mostMemory);

  private final Launch launch;
  private final Scratch scratch = new Scratch();

  /** The one folder that it may write in, if it is confined. */
  private final Path temporary;

  private final Mirror mirror;
  private final Process process;
  private volatile Outcome.Ending ending = Outcome.Ending.EXITED;
  private volatile boolean killed;

  Child(Launch launch) {
    this.launch = launch;
    var directory = requireNonNullElse(launch.directory(), scratch.path());
    temporary = launch.writes() == Writes.ANYWHERE ? scratch.path() : Scratch.around(directory);
    mirror = new Mirror(temporary);
    try {
      process = start(directory);
    } catch (IOException | OutOfMemoryError e) {
      scratch.close();
      throw Trouble.atStart(launch.tool(), e);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  /** A spare is of no use once something has cleared the temporary folder. */
  boolean isAlive() {
    return process.isAlive() && Files.isDirectory(scratch.path());
  }

  Outcome finish(byte[] input, Executor threads) {
    threads.execute(() -> feed(input));
    var output =
        CompletableFuture.supplyAsync(() -> drain(process.getInputStream(), MOST_OUTPUT), threads);
    var errors =
        CompletableFuture.supplyAsync(
            () -> drain(new Unhurried(process.getErrorStream()), MOST_ERRORS), threads);
    long millisLeft = launch.limit().toMillis() * (Limits.countsCpuTime() ? PATIENCE : 1);
    try {
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        // On a busy machine a tool waits long for a core, which says nothing about its input.
        millisLeft -= Limits.countsCpuTime() && wantsACore() ? 0 : POLL_MILLIS;
        if (millisLeft < 0) {
          stop(Outcome.Ending.TIMED_OUT);
        } else if (residentBytes() > MOST_MEMORY.get()) {
          stop(Outcome.Ending.OUT_OF_MEMORY);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    var text = new String(errors.join(), UTF_8);
    var bytes = output.join();
    if (killed && ending == Outcome.Ending.EXITED) {
      throw new CancellationException();
    }
    int status = process.exitValue();
    var outcome =
        new Outcome(
            status == KILLED_FOR_CPU_TIME ? Outcome.Ending.TIMED_OUT : ending,
            status,
            bytes,
            mirror.revealed(text),
            files(),
            mirror.revealed(StackRecorder.take(temporary)));
    Trouble.check(launch, outcome);
    return outcome;
  }

  void kill() {
    killed = true;
    var descendants = process.isAlive() ? process.descendants().toList() : List.<ProcessHandle>of();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    kill();
    process.destroyForcibly();
    boolean interrupted = Thread.interrupted();
    try {
      process.waitFor();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    scratch.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Process start(Path directory) throws IOException {
    if (launch.writes() == Writes.ANYWHERE) {
      return builder(launch.arguments(), directory).start();
    }
    var kernel = Landlock.find();
    // Among its own files the caller has made the copies, and what only looks like a path stays.
    var arguments =
        kernel != null && launch.directory() != null
            ? launch.arguments()
            : mirror.redirected(launch.arguments());
    if (kernel != null) {
      return kernel.start(builder(arguments, directory), temporary);
    }
    Screening.check(launch.tool(), arguments, temporary, directory);
    return builder(arguments, directory).start();
  }

  private ProcessBuilder builder(List<String> arguments, Path directory) {
    var command = new ArrayList<>(Limits.prefix(launch.limit()));
    command.addAll(launch.program());
    command.addAll(File.separatorChar == '\\' ? WindowsArguments.quoted(arguments) : arguments);
    var builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(launch.mergeErrors());
    var environment = builder.environment();
    StackRecorder.install(environment, scratch);
    environment.put("FILECHECK_OPTS", "--dump-input=never");
    environment.put("TMPDIR", temporary.toString());
    environment.put("TMP", temporary.toString());
    environment.remove("JAVA_TOOL_OPTIONS");
    environment.putAll(launch.environment());
    return builder;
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

  private boolean wantsACore() {
    try {
      var status = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
      return status.startsWith("R", status.lastIndexOf(')') + 2);
    } catch (IOException e) {
      return false;
    }
  }

  private static long mostMemory() {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return Long.getLong("irlens.toolMemory", system.getTotalMemorySize() / 2);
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
    } catch (NoSuchFileException e) {
      throw new ToolException(
          "The temporary folder was removed while " + launch.tool() + " ran. Save or run again.");
    } catch (IOException e) {
      throw new ToolException("Cannot read what " + launch.tool() + " wrote", e);
    }
    return files;
  }
}
