package dev.irlens.passes.tool;

import com.google.common.primitives.Bytes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One toolchain as one piece of work uses it. A tool that has answered the same input lately is not
 * asked again.
 *
 * @param environment the variables that its tools get besides the usual ones
 */
public record Llvm(
    Toolchain toolchain,
    Processes processes,
    Duration limit,
    Cancellation cancellation,
    Writes writes,
    Map<String, String> environment) {
  public Llvm(Toolchain toolchain, Processes processes, Duration limit, Cancellation cancellation) {
    this(toolchain, processes, limit, cancellation, Writes.ANYWHERE, Map.of());
  }

  /**
   * The same for flags that come from a RUN line. Its tools write nothing outside their temporary
   * folder, and one that cannot do without is a {@link Refusal}.
   */
  public Llvm confined() {
    return new Llvm(
        toolchain, processes, limit, cancellation, Writes.TEMPORARY_FOLDER, environment);
  }

  /** The same with more variables in the environment of its tools. */
  public Llvm with(Map<String, String> variables) {
    var all = new HashMap<>(environment);
    all.putAll(variables);
    return new Llvm(toolchain, processes, limit, cancellation, writes, all);
  }

  /** Runs a tool that reads standard input. */
  public Outcome run(String tool, List<String> arguments, byte[] input) {
    return ask(launch(tool, arguments, null, false, true), input(tool, arguments, input));
  }

  /**
   * The same for flags that typing does not need, and whose spare would push out one that it does.
   */
  public Outcome runOnce(String tool, List<String> arguments, byte[] input) {
    return ask(launch(tool, arguments, null, false, false), input(tool, arguments, input));
  }

  /** Runs a tool with nothing on its input, which is quick. */
  public Outcome ask(String tool, List<String> arguments) {
    return runOnce(tool, arguments, new byte[0]);
  }

  /** Runs a tool among files of the caller's. */
  public Outcome runIn(
      Path directory, String tool, List<String> arguments, byte[] input, boolean mergeErrors) {
    return processes.run(
        launch(tool, arguments, directory, mergeErrors, false),
        input(tool, arguments, input),
        cancellation);
  }

  /** Runs a program that is not part of LLVM, with nothing on its standard input unless given. */
  public Outcome runOther(Path program, List<String> arguments, byte[] input) {
    var command = Stream.concat(Stream.of(program.toString()), arguments.stream()).toList();
    return processes.run(Launch.of(command, limit), input, cancellation);
  }

  /** The same, unless it has answered the input lately, and the files are still as they were. */
  public Outcome askOther(Path program, List<String> arguments, byte[] input, List<Path> files) {
    var name = program.getFileName().toString();
    var words = List.of(program.toString());
    var launch =
        new Launch(
            name,
            words,
            arguments,
            Stamp.of(files),
            limit,
            null,
            false,
            false,
            writes,
            environment);
    return processes.ask(launch, input, cancellation);
  }

  /** Runs a program that is not part of LLVM among files of the caller's. */
  public Outcome runOtherIn(
      Path directory, Path program, List<String> arguments, byte[] input, boolean mergeErrors) {
    var name = program.getFileName().toString();
    var words = List.of(program.toString());
    var launch =
        new Launch(
            name, words, arguments, 0, limit, directory, mergeErrors, false, writes, environment);
    return processes.run(launch, input, cancellation);
  }

  /** The words that run a tool in a terminal. */
  public List<String> command(String tool, List<String> arguments) {
    var program =
        toolchain.standsIn(tool)
            ? BundledOpt.command(toolchain.folder())
            : List.of(path(tool).toString());
    return Stream.concat(program.stream(), arguments.stream()).toList();
  }

  private Outcome ask(Launch launch, byte[] input) {
    return processes.ask(launch, input, cancellation);
  }

  private Launch launch(
      String tool,
      List<String> arguments,
      @Nullable Path directory,
      boolean mergeErrors,
      boolean readsInput) {
    return new Launch(
        tool,
        command(tool, List.of()),
        readsArguments(tool, arguments) ? List.of() : arguments,
        // A script that hands over to another LLVM stays the same file, and prints another banner.
        Stamp.of(toolchain, tool, arguments) + toolchain.banner().hashCode(),
        limit,
        directory,
        mergeErrors,
        readsInput,
        writes,
        environment);
  }

  private byte[] input(String tool, List<String> arguments, byte[] input) {
    return readsArguments(tool, arguments)
        ? Bytes.concat(BundledOpt.preamble(arguments), input)
        : input;
  }

  /** Arguments that come with the input cannot be confined. */
  private boolean readsArguments(String tool, List<String> arguments) {
    return toolchain.standsIn(tool) && (writes == Writes.ANYWHERE || arguments.isEmpty());
  }

  private Path path(String tool) {
    return toolchain
        .tool(tool)
        .orElseThrow(
            () ->
                new ToolException(
                    "There is no "
                        + tool
                        + " in "
                        + toolchain.folder()
                        + ". Build or install it, or choose another toolchain."));
  }
}
