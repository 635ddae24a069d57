package dev.irlens.server.cli;

import dev.irlens.server.query.Emit;
import dev.irlens.server.settings.SettingsException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "compile",
    description = "Prints the assembly, optimised IR or machine IR that opt and llc give.")
final class CompileCommand extends FileCommand {
  @Option(
      names = "-o",
      paramLabel = "OUT",
      description = "Where to write. Default: standard output.")
  @Nullable Path output;

  @Option(
      names = "--emit",
      paramLabel = "WHAT",
      description =
          "asm, ir (after the pipeline), mir (after instruction selection) or sass (NVIDIA's machine code). Default: asm.")
  Emit emit = Emit.ASM;

  @Override
  public Integer call() {
    if (options.targets != null && options.targets.size() > 1) {
      throw new SettingsException("compile takes one --target.");
    }
    Inputs.refuseToOverwrite(input, output);
    String text;
    try (var progress = new Progress()) {
      progress.set("compiling " + input);
      text =
          ask(
              Inputs.read(input, options),
              queries ->
                  queries.ask(emit.product(first(emit.runs(picker(), queries), queries))).text());
    }
    Inputs.write(output, text);
    return 0;
  }
}
