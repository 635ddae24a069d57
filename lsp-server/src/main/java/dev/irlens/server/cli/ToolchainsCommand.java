package dev.irlens.server.cli;

import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.report.TextReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "toolchains",
    description =
        "Lists the LLVM toolchains that were found, in the order in which they are tried.")
final class ToolchainsCommand implements Callable<Integer> {
  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  BatchCommand.Format format = BatchCommand.Format.TEXT;

  @Option(
      names = "--trust",
      description = "Include the build of the llvm-project checkout around the current folder.")
  boolean trusted;

  @Override
  public Integer call() {
    var all =
        Main.engine()
            .toolchains()
            .choose(
                Toolchains.AUTO, Path.of("any.ll"), new Trust(trusted, Trust.workspaceOf(null)));
    if (format == BatchCommand.Format.TEXT) {
      var rows = new ArrayList<>(List.of(List.of("version", "origin", "assertions", "folder", "")));
      all.forEach(
          each ->
              rows.add(
                  List.of(
                      each.version(),
                      each.origin().id(),
                      each.hasAssertions() ? "yes" : "no",
                      each.folder().toString(),
                      rows.size() == 1 ? "(default)" : "")));
      Main.OUT.print(TextReport.table(rows));
    } else {
      Main.OUT.println(JsonReport.toolchains(all).toPrettyString());
    }
    return 0;
  }
}
