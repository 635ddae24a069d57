package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.log.DumpLog;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.server.cli.Printed.Format;
import dev.irlens.server.query.DumpLogs;
import dev.irlens.server.report.DumpReport;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dumps",
    description =
        "Reads a log of -print-after-all or -print-changed: its functions, the passes that changed one, or a diff.")
final class DumpsCommand implements Callable<Integer> {
  @Mixin Options options = new Options();

  @Parameters(paramLabel = "LOG", description = "A file.")
  Path input = Path.of("");

  @Option(
      names = "--function",
      paramLabel = "F",
      description = "List the passes that changed this function.")
  @Nullable String function;

  @Option(
      names = "--diff",
      paramLabel = "N",
      description = "Print the diff of the pass with this number in that list.")
  @Nullable Integer number;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Format format = Format.TEXT;

  @Override
  public Integer call() {
    if (number != null && function == null) {
      throw new SettingsException("--diff needs --function.");
    } else if (!Files.isRegularFile(input)) {
      throw new Inputs.Unreadable(
          "There is no file "
              + input
              + ". A log of dumps is read in place, so it cannot come from a pipe.");
    }
    var json = JsonNodeFactory.instance.objectNode();
    try {
      var text = describe(new DumpLogs().of(input, new Cancellation()), json);
      new Printed(TextReport.printable(text), json).print(format, input.toString());
      return 0;
    } catch (IOException e) {
      throw Inputs.unreadable(input.toString(), e);
    }
  }

  /** Fills in the JSON, and gives the same as text. */
  private String describe(DumpLog log, ObjectNode json) throws IOException {
    if (function == null) {
      log.functions().forEach(json.putArray("functions")::add);
      return String.join("\n", log.functions()) + "\n";
    }
    json.put("function", function);
    if (number != null) {
      var change = DumpReport.pass(log, function, number).json();
      json.putArray("passes").add(change);
      return change.path("text").asText();
    }
    var passes = DumpReport.passes(log, function);
    json.set("passes", passes);
    var text = new StringBuilder();
    for (int i = 0; i < passes.size(); i++) {
      var pass = passes.get(i);
      text.append(
          "%4d. %s: %s to %s lines\n"
              .formatted(
                  i + 1,
                  pass.path("title").asText(),
                  pass.path("linesBefore"),
                  pass.path("linesAfter")));
    }
    return text.toString();
  }
}
