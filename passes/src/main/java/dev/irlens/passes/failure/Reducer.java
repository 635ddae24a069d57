package dev.irlens.passes.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.passes.tool.Jvm;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.passes.tool.ToolException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Has {@code llvm-reduce} shrink a module for as long as it fails the same way. */
public final class Reducer {
  private static final Duration LIMIT = Duration.ofHours(1);
  private static final String END_OF_COMMAND = "|";

  private Reducer() {}

  /**
   * Reduces the input of some commands, of which the last fails.
   *
   * @param progress is told the number of lines left, now and then
   */
  public static String reduce(
      byte[] input,
      List<List<String>> commands,
      Failure failure,
      Llvm llvm,
      java.util.function.LongConsumer progress) {
    var timer = Executors.newSingleThreadScheduledExecutor(Processes.daemons("reduce-%d"));
    try (var scratch = new Scratch()) {
      var output = scratch.path().resolve("reduced.ll");
      var test =
          new ArrayList<>(
              Jvm.command(List.of("-Xshare:auto", "-XX:TieredStopAtLevel=1"), Reducer.class));
      test.add(failure.signature());
      commands.forEach(
          command -> {
            test.addAll(command);
            test.add(END_OF_COMMAND);
          });
      var arguments =
          new ArrayList<>(
              List.of(
                  "--test=" + test.get(0),
                  "--max-pass-iterations=2",
                  "-o",
                  output.toString(),
                  scratch.write("input.ll", input).toString()));
      test.stream().skip(1).forEach(word -> arguments.add("--test-arg=" + word));
      var watching =
          timer.scheduleWithFixedDelay(
              () -> read(output).ifPresent(text -> progress.accept(text.lines().count())),
              1,
              1,
              TimeUnit.SECONDS);
      var outcome =
          new Llvm(llvm.toolchain(), llvm.processes(), LIMIT, llvm.cancellation())
              .runIn(scratch.path(), "llvm-reduce", arguments, new byte[0], false);
      watching.cancel(false);
      return read(output)
          .or(() -> outcome.succeeded() ? Optional.of(new String(input, UTF_8)) : Optional.empty())
          .orElseThrow(
              () ->
                  new ToolException(
                      "llvm-reduce stopped: " + Failure.read("llvm-reduce", outcome).reason()))
          .replaceAll("(?m)^(; ModuleID|source_filename) = .*\\R", "");
    } finally {
      timer.shutdownNow();
    }
  }

  /**
   * The test that {@code llvm-reduce} runs: a signature, commands, and last the file. It exits with
   * 0 if they fail with that signature.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    var words = List.of(arguments).subList(1, arguments.length - 1);
    var file = new File(arguments[arguments.length - 1]);
    var builders = new ArrayList<ProcessBuilder>();
    while (!words.isEmpty()) {
      int end = words.indexOf(END_OF_COMMAND);
      builders.add(
          new ProcessBuilder(words.subList(0, end)).redirectError(ProcessBuilder.Redirect.DISCARD));
      words = words.subList(end + 1, words.size());
    }
    builders.get(0).redirectInput(file);
    builders
        .get(builders.size() - 1)
        .redirectError(ProcessBuilder.Redirect.PIPE)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    var last = ProcessBuilder.startPipeline(builders).get(builders.size() - 1);
    var errors = new String(last.getErrorStream().readAllBytes(), UTF_8);
    var outcome = new Outcome(Outcome.Ending.EXITED, last.waitFor(), new byte[0], errors, Map.of());
    System.exit(
        !outcome.succeeded() && Failure.read("", outcome).signature().equals(arguments[0]) ? 0 : 1);
  }

  private static Optional<String> read(Path file) {
    try {
      return Optional.of(new String(Files.readAllBytes(file), UTF_8));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
