package dev.irlens.server.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "disassemble",
    description = "Prints bitcode as the text that the lines of its reports refer to.")
final class DisassembleCommand implements Callable<Integer> {
  @Mixin Options options = new Options();

  @Parameters(paramLabel = "FILE", description = "A .bc file, or - for standard input.")
  String input = "";

  @Option(names = "-o", paramLabel = "OUT", description = "Default: standard output.")
  @Nullable Path output;

  @Override
  public Integer call() {
    Inputs.refuseToOverwrite(input, output);
    var module = Inputs.open(input, options);
    var disassembly = module.disassembly();
    if (disassembly == null) {
      throw new Inputs.Unreadable(input + " is not bitcode.");
    }
    Inputs.tell(input, disassembly.note());
    Inputs.write(output, disassembly.text());
    return 0;
  }
}
