package dev.irlens.server.cli;

import dev.irlens.server.query.Assembly;
import dev.irlens.server.settings.SettingsException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "compile",
    description = "Prints the PTX, GCN or CPU assembly that opt and llc give.")
final class CompileCommand extends FileCommand {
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
      assembly =
          ask(
              Inputs.read(input),
              queries -> queries.ask(new Assembly(first(picker().toCompile(queries)))).text());
    }
    Inputs.write(output, assembly);
    return 0;
  }
}
