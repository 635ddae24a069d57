package dev.irlens.server.cli;

import dev.irlens.server.settings.SettingsException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compile",
    description = "Prints the PTX, GCN or CPU assembly that opt and llc give.")
final class CompileCommand implements Callable<Integer> {
  @Mixin Options options = new Options();

  @Parameters(paramLabel = "FILE", description = "A .ll file, or - for standard input.")
  String input = "";

  @Option(
      names = "-o",
      paramLabel = "OUT",
      description = "Where to write. Default: standard output.")
  @Nullable Path output;

  @Override
  public Integer call() {
    if (options.targets != null && options.targets.size() > 1) {
      throw new SettingsException("compile takes one --target.");
    }
    Inputs.refuseToOverwrite(input, output);
    String assembly;
    try (var progress = new Progress()) {
      progress.set("compiling " + input);
      assembly = options.inspect(Inputs.read(input), input).listing(false).text();
    }
    Inputs.write(output, assembly);
    return 0;
  }
}
