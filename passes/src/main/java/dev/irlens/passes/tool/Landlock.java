package dev.irlens.passes.tool;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has Linux deny a process every write outside one folder. Any user may ask for that, but only for
 * the calling thread and what it starts, and for good. So each process gets a thread of its own.
 *
 * <p>The JDK's threads that reap processes inherit the restriction, and would pass it on to the
 * threads that run {@link Process#onExit} actions. Wait for a process instead.
 */
final class Landlock {
  // These calls have the same numbers on all architectures that Java runs on.
  private static final long CREATE_RULESET = 444;
  private static final long ADD_RULE = 445;
  private static final long RESTRICT_SELF = 446;

  private static final long ASK_VERSION = 1;
  private static final long PATH_BENEATH = 1;
  private static final int NO_NEW_PRIVILEGES = 38;
  private static final int O_PATH_CLOEXEC = 0x200000 | 0x80000;

  private static final long WRITE_FILE = 1 << 1;

  /** Removing files and folders, and making any of the seven kinds of entry. */
  private static final long CHANGE_FOLDER = 0x1ff << 4;

  /** Symbolic links and devices, through which irlens itself could be led outside. */
  private static final long MAKE_WAY_OUT = 1 << 6 | 1 << 11 | 1 << 12;

  private static final long MOVE = 1 << 13;
  private static final long TRUNCATE = 1 << 14;

  private static final Supplier<@Nullable Landlock> KERNEL = Suppliers.memoize(Landlock::load);

  private final NativeLibrary libc;
  private final long changes;

  private Landlock(NativeLibrary libc, long version) {
    this.libc = libc;
    changes =
        WRITE_FILE | CHANGE_FOLDER | (version >= 2 ? MOVE : 0) | (version >= 3 ? TRUNCATE : 0);
  }

  /** None on other systems, and where the kernel or a container leaves Landlock out. */
  static @Nullable Landlock find() {
    return KERNEL.get();
  }

  Process start(ProcessBuilder builder, Path writable) throws IOException {
    var started = new CompletableFuture<Process>();
    Processes.daemons("confined-%d").newThread(() -> host(builder, writable, started)).start();
    try {
      return started.join();
    } catch (CompletionException e) {
      var cause = Throwables.getRootCause(e);
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause.getMessage(), e);
    }
  }

  /** Linux ends the process with the thread that started it, so the thread stays. */
  private void host(ProcessBuilder builder, Path writable, CompletableFuture<Process> started) {
    try {
      restrictThisThread(writable);
      var process = builder.start();
      started.complete(process);
      process.waitFor();
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      started.completeExceptionally(e);
    }
  }

  private void restrictThisThread(Path writable) throws IOException {
    long rules = call("syscall", CREATE_RULESET, new long[] {changes}, (long) Long.BYTES, 0L);
    try {
      allow(rules, writable, changes & ~MAKE_WAY_OUT);
      allow(rules, Path.of("/dev/null"), changes & (WRITE_FILE | TRUNCATE));
      call("prctl", NO_NEW_PRIVILEGES, 1L, 0L, 0L, 0L);
      call("syscall", RESTRICT_SELF, rules, 0L);
    } finally {
      call("close", (int) rules);
    }
  }

  private void allow(long rules, Path path, long access) throws IOException {
    int file = call("open", path.toString(), O_PATH_CLOEXEC);
    try {
      var rule = ByteBuffer.allocate(Long.BYTES + Integer.BYTES).order(ByteOrder.nativeOrder());
      call("syscall", ADD_RULE, rules, PATH_BENEATH, rule.putLong(access).putInt(file).array(), 0L);
    } finally {
      call("close", file);
    }
  }

  private int call(String function, Object... arguments) throws IOException {
    int result = libc.getFunction(function).invokeInt(arguments);
    if (result < 0) {
      Object[] error = {Native.getLastError()};
      throw new IOException(libc.getFunction("strerror").invokeString(error, false));
    }
    return result;
  }

  private static @Nullable Landlock load() {
    if (!System.getProperty("os.name").equals("Linux")
        || System.getProperty("irlens.landlock", "").equals("false")) {
      return null;
    }
    // JNA would unpack its library into the home folder, and run ldconfig to find others.
    try (var scratch = new Scratch()) {
      System.setProperty("jna.tmpdir", scratch.path().toString());
      System.setProperty("jna.platform.library.path", "");
      var libc = NativeLibrary.getProcess();
      long version =
          libc.getFunction("syscall")
              .invokeInt(new Object[] {CREATE_RULESET, null, 0L, ASK_VERSION});
      return version > 0 ? new Landlock(libc, version) : null;
    } catch (LinkageError e) {
      // No library loads from a temporary folder that is mounted noexec.
      return null;
    }
  }
}
