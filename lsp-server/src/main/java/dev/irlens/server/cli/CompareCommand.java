package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.query.Base;
import dev.irlens.server.query.Bitcode;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.FunctionComparison;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.query.Side;
import dev.irlens.server.query.Store;
import dev.irlens.server.report.ChangeText;
import dev.irlens.server.report.FileComparison;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.work.Priority;
import dev.irlens.server.work.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = "Tells which figures differ from those of a base, and why.")
final class CompareCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    MARKDOWN
  }

  @Mixin Options options = new Options();
  @Mixin BaseOptions baseOptions = new BaseOptions();
  @Mixin Shard shard = new Shard();

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|DIR|-",
      description = "Files, folders of .ll files, or - for standard input.")
  List<String> inputs = List.of();

  @Option(
      names = "--base",
      paramLabel = "FILE|DIR",
      description = "The base's text: a file, or a folder with files of the same names.")
  @Nullable Path basePath;

  @Option(
      names = "--base-rev",
      paramLabel = "REV",
      description = "The base's text: each file as it is in a git revision.")
  @Nullable String revision;

  @Option(
      names = "--run",
      paramLabel = "ID",
      description = "Only the run with this id, or with these words in its. Default: all.")
  @Nullable String run;

  @Option(
      names = "--function",
      paramLabel = "NAME",
      description =
          "Only this function, with the first pass after which it differs and the diffs of its IR and assembly.")
  @Nullable String function;

  @Option(
      names = "--hide-registers",
      description = "Leave out of the diff of assembly the lines that differ only in registers.")
  boolean hidesRegisters;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json or markdown. Default: text.")
  Format format = Format.TEXT;

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "WHAT",
      description =
          "error (it fails where the base does not), regression (that, or a figure is worse), change (that, or any differs),"
              + " or a figure that must not get worse. Repeatable. Default: error.")
  List<String> failOn = new ArrayList<>();

  @Override
  public Integer call() {
    var engine = Main.engine();
    var gate = new ChangeGate(failOn);
    var files = shard.of(Inputs.expand(inputs));
    validate(engine, files);
    var results = new ArrayList<ObjectNode>();
    int status = 0;
    try (var progress = new Progress()) {
      var started = new AtomicInteger();
      var pending = new ArrayList<CompletableFuture<ObjectNode>>();
      for (var name : files) {
        Function<Task, ObjectNode> work =
            task -> {
              progress.set("[" + started.incrementAndGet() + "/" + files.size() + "] " + name);
              return compare(name, request -> new Queries(engine, request, new Store(), task));
            };
        pending.add(engine.queue().submit(() -> Priority.EDITED_FILE, work).future());
      }
      for (var future : pending) {
        try {
          results.add(future.join());
        } catch (CompletionException e) {
          if (!(e.getCause() instanceof Inputs.Unreadable
              || e.getCause() instanceof SettingsException)) {
            throw e;
          }
          progress.print(
              Main.ERR, TextReport.printable("irlens: " + e.getCause().getMessage()) + "\n");
          status = Main.UNUSABLE;
        }
      }
    }
    print(results, status);
    if (baseOptions.areGiven() && onlyTheBaseFails(results)) {
      Main.ERR.println("irlens: the base compiles nothing, for the reasons above.");
      return Main.UNUSABLE;
    }
    return Math.max(status, results.stream().anyMatch(gate::fails) ? Main.FINDINGS : 0);
  }

  /** A misspelt pass must not leave a gate green. */
  private static boolean onlyTheBaseFails(List<ObjectNode> results) {
    return results.stream().allMatch(file -> file.path("compared").asLong() == 0)
        && results.stream()
            .flatMap(file -> file.path("uncompared").valueStream())
            .anyMatch(
                gap -> gap.path("error").asBoolean() && gap.path("side").asText().equals("base"));
  }

  private void validate(Engine engine, List<String> files) {
    if (basePath == null && revision == null && !baseOptions.areGiven()) {
      throw new SettingsException(
          "Say what to compare with: --base, --base-rev, --base-llvm, --base-passes, --base-target, --base-opt-flag or --base-llc-flag.");
    } else if (basePath != null && revision != null) {
      throw new SettingsException("--base and --base-rev both give the base's text. Use one.");
    } else if (basePath != null && !Files.exists(basePath)) {
      throw new SettingsException(
          "--base takes a file or a folder, and there is no " + basePath + ".");
    } else if (basePath != null && !Files.isDirectory(basePath) && files.size() > 1) {
      throw new SettingsException("For several files, --base takes a folder.");
    }
    options.validate(engine);
    options.requireToolchain(engine, baseOptions.llvm);
  }

  private void print(List<ObjectNode> results, int status) {
    var title =
        new Base(
                baseOptions.settings(),
                basePath == null && revision == null ? null : Snapshot.of(""),
                textTitle())
            .title();
    if (format == Format.JSON) {
      Main.OUT.println(JsonReport.of(results).toPrettyString());
    } else if (!results.isEmpty() || status == 0) {
      var text = new ChangeText(title, results);
      Main.OUT.print(format == Format.TEXT ? text.text() : text.markdown());
    }
  }

  private ObjectNode compare(String name, Function<Request, Queries> asking) {
    var file = Inputs.fileOf(name);
    var early = asking.apply(options.request(Snapshot.of(""), file, Stage.MODEL));
    Function<String, Snapshot> read =
        path -> Inputs.open(path, bytes -> Bitcode.disassemble(early, bytes)).split();
    var queries = asking.apply(options.request(read.apply(name), file, Stage.CODEGEN));
    var entry = JsonNodeFactory.instance.objectNode().put("path", Inputs.title(name));
    var baseText = Optional.<Snapshot>empty();
    if (revision != null) {
      try {
        baseText = Base.inRevision(queries, revision);
      } catch (ToolException e) {
        throw new SettingsException(e.getMessage());
      }
    } else if (basePath != null) {
      baseText =
          Optional.of(counterpartOf(name, basePath))
              .filter(Files::exists)
              .map(path -> read.apply(path.toString()));
    }
    if (baseText.isEmpty() && (revision != null || basePath != null)) {
      return entry.setAll(FileComparison.withoutBase(textTitle() + " has no such file."));
    }
    var base = new Base(baseOptions.settings(), baseText.orElse(null), textTitle());
    var registers =
        hidesRegisters ? FunctionComparison.Registers.HIDDEN : FunctionComparison.Registers.SHOWN;
    var comparison = new FileComparison(queries, new RunPicker(run, null, -1), registers);
    var chosen = function == null ? null : Demangled.functionOrClone(queries, function);
    return entry.setAll(comparison.with(() -> Side.ofBase(queries, base), chosen));
  }

  /** A file of a folder has the same path below the base's folder. */
  private Path counterpartOf(String name, Path base) {
    if (!Files.isDirectory(base)) {
      return base;
    }
    var path = Path.of(name);
    for (var input : inputs) {
      if (Files.isDirectory(Path.of(input)) && path.startsWith(input)) {
        return base.resolve(Path.of(input).relativize(path));
      }
    }
    return base.resolve(path.getFileName());
  }

  private String textTitle() {
    return revision != null ? revision : String.valueOf(basePath);
  }
}
