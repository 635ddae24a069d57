package dev.irlens.passes.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.irlens.passes.tool.Jvm;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.passes.tool.ToolException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * Has {@code llvm-reduce} shrink a module for as long as it keeps a property. The test that it
 * starts for each candidate only hands that to this process, where the tools run within the usual
 * limits.
 */
public final class Reducer {
  private static final Duration LIMIT = Duration.ofHours(1);
  private static final int KEPT = 0;
  private static final int LOST = 1;

  private Reducer() {}

  /**
   * Gives the smallest module that was found.
   *
   * @param progress is told the number of lines of each that keeps the property
   */
  public static String reduce(
      byte[] input, Predicate<byte[]> property, Llvm llvm, LongConsumer progress) {
    try (var scratch = new Scratch();
        var judge = openJudge()) {
      var address = scratch.path().resolve("judge");
      var output = scratch.path().resolve("reduced.ll");
      judge.bind(UnixDomainSocketAddress.of(address));
      var arguments = arguments(address, output, scratch.write("input.ll", input));
      var reducing =
          new FutureTask<>(
              () -> {
                try (judge) {
                  return new Llvm(llvm.toolchain(), llvm.processes(), LIMIT, llvm.cancellation())
                      .runIn(scratch.path(), "llvm-reduce", arguments, new byte[0], false);
                }
              });
      var thread = Processes.daemons("reduce-%d").newThread(reducing);
      thread.start();
      try {
        judgeAll(judge, property, progress);
        return result(reducing.get(), output, input);
      } finally {
        thread.interrupt();
      }
    } catch (IOException e) {
      throw new ToolException("Cannot reduce in the temporary folder", e);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  /** The test that {@code llvm-reduce} runs, with the address of the judge and a candidate. */
  public static void main(String[] arguments) throws IOException {
    try (var judge = SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]))) {
      Files.copy(Path.of(arguments[1]), Channels.newOutputStream(judge));
      judge.shutdownOutput();
      System.exit(Channels.newInputStream(judge).read() == KEPT ? KEPT : LOST);
    }
  }

  private static ServerSocketChannel openJudge() throws IOException {
    try {
      return ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    } catch (UnsupportedOperationException e) {
      throw new ToolException(
          "Reducing needs Unix domain sockets, which this system lacks. Windows has them since Windows 10.");
    }
  }

  private static List<String> arguments(Path address, Path output, Path input) {
    var test = new ArrayList<>(Jvm.command(List.of("-Xshare:auto", "-Xint"), Reducer.class));
    test.add(address.toString());
    var arguments =
        new ArrayList<>(
            List.of(
                "--test=" + test.get(0),
                "--max-pass-iterations=2",
                "-o",
                output.toString(),
                input.toString()));
    test.stream().skip(1).forEach(word -> arguments.add("--test-arg=" + word));
    return arguments;
  }

  /** Returns when {@code llvm-reduce} has ended. */
  private static void judgeAll(
      ServerSocketChannel judge, Predicate<byte[]> property, LongConsumer progress) {
    // It offers many candidates again, in each of its rounds.
    var verdicts = new HashMap<HashCode, Boolean>();
    while (judge.isOpen()) {
      try (var test = judge.accept()) {
        var candidate = Channels.newInputStream(test).readAllBytes();
        var code = withoutOrigin(new String(candidate, UTF_8));
        boolean kept =
            verdicts.computeIfAbsent(
                Hashing.sha256().hashString(code, UTF_8), none -> property.test(candidate));
        if (kept) {
          progress.accept(code.lines().count());
        }
        Channels.newOutputStream(test).write(kept ? KEPT : LOST);
      } catch (IOException e) {
        // The test was killed with llvm-reduce, or that has ended and closed the judge.
      }
    }
  }

  private static String result(Outcome outcome, Path output, byte[] input) throws IOException {
    if (Files.exists(output)) {
      return withoutOrigin(Files.readString(output));
    } else if (outcome.succeeded()) {
      return new String(input, UTF_8);
    }
    throw new ToolException(
        "llvm-reduce stopped: " + Failure.read("llvm-reduce", outcome).reason());
  }

  private static String withoutOrigin(String module) {
    return module.replaceAll("(?m)^(; ModuleID|source_filename) = .*\\R", "");
  }
}
