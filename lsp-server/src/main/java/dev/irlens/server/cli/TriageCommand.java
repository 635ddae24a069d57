package dev.irlens.server.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.log.LocalTests;
import dev.irlens.passes.log.Triage;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.cli.Printed.Format;
import dev.irlens.server.query.Logs;
import dev.irlens.server.query.Reproduction;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.report.TriageReport;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "triage",
    description = "Lists the failures in a log of lit, a buildbot or a crash.")
final class TriageCommand implements Callable<Integer> {
  @Mixin Options options = new Options();

  @Parameters(paramLabel = "LOG", arity = "1..*", description = "Files, or - for standard input.")
  List<String> inputs = List.of();

  @Option(
      names = "--workspace",
      paramLabel = "DIR",
      description = "Where to look for the tests. Default: the current folder and its checkout.")
  @Nullable Path workspace;

  @Option(
      names = "--reproduce",
      description =
          "Run the RUN lines of the tests that are found here, and compare. Needs --trust.")
  boolean reproduce;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Format format = Format.TEXT;

  private String separator = "";

  @Override
  public Integer call() {
    if (reproduce && !options.trusted) {
      throw new SettingsException(
          "--reproduce runs the RUN lines of the tests here, which needs --trust.");
    } else if (workspace != null && !Files.isDirectory(workspace)) {
      throw new SettingsException("There is no folder " + workspace + ".");
    } else if (reproduce) {
      options.validate(Main.engine());
    }
    var folders = new ArrayList<>(List.of(requireNonNullElse(workspace, Path.of(""))));
    folders.addAll(workspace == null ? Trust.workspaceOf(null) : List.of());
    var files = inputs.stream().map(input -> report(input, new LocalTests(folders))).toList();
    if (format == Format.JSON) {
      Main.OUT.println(JsonReport.of(files).toPrettyString());
    }
    return 0;
  }

  private ObjectNode report(String input, LocalTests tests) {
    var triage = read(input);
    var json = JsonNodeFactory.instance.objectNode().put("path", Inputs.title(input));
    var failures = json.putArray("failures");
    for (var failure : triage.failures()) {
      var report = new TriageReport(failure, tests.find(failure).orElse(null));
      var row = report.json();
      var text = report.text();
      if (reproduce) {
        var here = tried(report);
        row.putObject("reproduction").put("verdict", here.verdict().id()).put("text", here.text());
        text += "  " + TextReport.printable(here.text()) + "\n";
      } else if (report.file() != null) {
        text += "  Add --reproduce --trust to see whether it fails with the LLVM here.\n";
      }
      if (format == Format.TEXT) {
        Main.OUT.print(separator + text);
        separator = "\n";
      }
      failures.add(row);
    }
    Logs.remark(triage).ifPresent(remark -> Inputs.tell(Inputs.title(input), remark));
    return triage.leftOut() > 0 ? json.put("leftOut", triage.leftOut()) : json;
  }

  private static Triage read(String input) {
    try (var in = Inputs.stream(input)) {
      return Logs.triage(in);
    } catch (IOException e) {
      throw Inputs.unreadable(input, e);
    } catch (ToolException e) {
      throw new Inputs.Unreadable(Inputs.title(input) + ": " + e.getMessage());
    }
  }

  private Reproduction tried(TriageReport report) {
    var file = report.file();
    if (file == null) {
      return Reproduction.notRun("the workspace does not have the test");
    }
    try {
      var test = Inputs.read(file.toString(), options);
      return options.ask(
          Main.engine(),
          test,
          file.toString(),
          queries -> Reproduction.of(queries, report.failure()));
    } catch (ToolException | SettingsException | Inputs.Unreadable e) {
      return new Reproduction(Reproduction.Verdict.NOT_RUN, "It was not tried. " + e.getMessage());
    }
  }
}
