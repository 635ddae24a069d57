package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.irlens.server.report.JsonReport;
import java.nio.file.Path;
import java.util.List;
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

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Printed.Format format = Printed.Format.TEXT;

  @Override
  public Integer call() {
    Inputs.refuseToOverwrite(input, output);
    var module = Inputs.open(input, options);
    var disassembly = module.disassembly();
    if (disassembly == null) {
      throw new Inputs.Unreadable(input + " is not bitcode.");
    }
    Inputs.tell(input, disassembly.note());
    var json = JsonNodeFactory.instance.objectNode().put("path", Inputs.title(input));
    json.put("toolchain", disassembly.reader().version())
        .put("disassembly", disassembly.note())
        .put("text", disassembly.text());
    Inputs.write(
        output,
        format == Printed.Format.TEXT
            ? disassembly.text()
            : JsonReport.of(List.of(json)).toPrettyString() + "\n");
    return 0;
  }
}
