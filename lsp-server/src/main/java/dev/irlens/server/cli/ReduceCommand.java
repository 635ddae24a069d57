package dev.irlens.server.cli;

import dev.irlens.server.query.Crash;
import dev.irlens.server.query.Demangled;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "reduce",
    description =
        "Shrinks a file that crashes opt or llc to a small one that crashes the same way.")
final class ReduceCommand extends FileCommand {
  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "The function whose crash to keep. Default: the first that crashes.")
  @Nullable String function;

  @Option(
      names = "-o",
      paramLabel = "OUT",
      description = "Where to write. Default: standard output.")
  @Nullable Path output;

  @Override
  public Integer call() {
    Inputs.refuseToOverwrite(input, output);
    var snapshot = Inputs.read(input, options);
    String reduced;
    try (var progress = new Progress()) {
      progress.set("looking for the crash");
      var saved =
          output == null || output.toString().equals("-")
              ? "reduced.ll"
              : output.toAbsolutePath().toString();
      reduced =
          ask(
              snapshot,
              queries ->
                  Crash.first(
                          queries,
                          picker().all(queries),
                          function == null ? null : Demangled.function(queries, function))
                      .reduce(saved, lines -> progress.set("reducing: " + lines + " lines left")));
    }
    Inputs.write(output, reduced);
    return 0;
  }
}
