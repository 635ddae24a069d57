package dev.irlens.server.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.debug.DebugInfo;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Selection;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.query.Bitcode;
import dev.irlens.server.query.Fingerprint;
import dev.irlens.server.query.Language;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.Reports;
import dev.irlens.server.query.Store;
import dev.irlens.server.report.FileReport;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.report.Locate;
import dev.irlens.server.report.SarifReport;
import dev.irlens.server.report.TextReport;
import dev.irlens.server.settings.FindingSettings;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.settings.UnknownRun;
import dev.irlens.server.work.Priority;
import dev.irlens.server.work.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that analyses many files on all cores, and reports them in the order given. */
abstract class BatchCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    SARIF
  }

  /**
   * A file that has been read.
   *
   * @param known what the cache has for it, in which case the rest is empty
   * @param disassembly how its text came about, if it is bitcode
   * @param key under which its printout may be kept
   */
  private record Opened(
      @Nullable Printout known,
      Snapshot snapshot,
      @Nullable String disassembly,
      @Nullable List<String> key) {}

  @Spec @Nullable CommandSpec spec;

  @Mixin Options options = new Options();

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|DIR|-",
      description = "Files, folders of .ll files (for check also .mir), or - for standard input.")
  List<String> inputs = List.of();

  @Option(names = "--bitcode", description = "Take the .bc files of folders too.")
  boolean bitcode;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json or sarif. Default: text.")
  Format format = Format.TEXT;

  @Mixin Shard shard = new Shard();

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "WHAT",
      description =
          "A severity, which includes the graver ones, or a code. Repeatable. It replaces the"
              + " default, which is error.")
  List<String> failOn = new ArrayList<>();

  @Option(
      names = "--stage",
      paramLabel = "STAGE",
      description =
          "The last stage to run: model, verify, transform or codegen. Default: codegen; for"
              + " frames, transform.")
  @Nullable Stage stage;

  @Option(
      names = "--locate",
      paramLabel = "WHERE",
      description =
          "With source, text and SARIF point at the line in the file's debug information. Default:"
              + " ir.")
  Locate locate = Locate.IR;

  @Option(
      names = "--run",
      paramLabel = "ID",
      description = "Only the runs with this id, or with these words in theirs. Default: all.")
  @Nullable String run;

  abstract Stage defaultStage();

  /** Those of the text files that a folder stands for. */
  List<String> endings() {
    return Inputs.IR;
  }

  /** What the command prints after the findings. */
  abstract String text(FileReport file);

  /** Whether no other file, such as a baseline, has a say in what is printed for one. */
  boolean goesByTheFileAlone() {
    return false;
  }

  /** What else is found in a report before it is judged and printed. */
  Function<FileReport, List<Diagnostic>> comparison() {
    return file -> List.of();
  }

  /** The findings that the command prints, of which some may be quiet. */
  List<Diagnostic> relevant(FileReport file) {
    return file.diagnostics().stream()
        .filter(each -> each.isError() || each.code() == Code.TOOLCHAIN)
        .toList();
  }

  @Override
  public Integer call() {
    var engine = Main.engine();
    var fails = failCondition();
    var compare = comparison();
    var endings = Stream.concat(endings().stream(), bitcode ? Stream.of(".bc") : Stream.empty());
    var files = shard.of(Inputs.expand(inputs, endings.toList()));
    options.validateWithoutTools(engine);
    var json = new ArrayList<ObjectNode>();
    int status = 0;
    int leftOut = 0;
    try (var progress = new Progress()) {
      var started = new AtomicInteger();
      var pending = new ArrayList<CompletableFuture<Printout>>();
      for (var name : files) {
        Function<Task, Printout> work =
            task -> {
              var count = "[" + started.incrementAndGet() + "/" + files.size() + "] ";
              var observer =
                  new Reports.Observer() {
                    @Override
                    public void starts(Stage step) {
                      progress.set(count + step.name().toLowerCase(Locale.ROOT) + " " + name);
                    }
                  };
              return result(
                  name,
                  request -> new Queries(engine, request, new Store(), task),
                  compare,
                  fails,
                  observer);
            };
        pending.add(engine.queue().submit(() -> Priority.EDITED_FILE, work).future());
      }
      // The files are read while the toolchain is asked what it is.
      options.requireToolchain(engine, options.llvm);
      for (var future : pending) {
        var result = future.join();
        progress.print(result.status() == Main.UNUSABLE ? Main.ERR : Main.OUT, result.text());
        Optional.ofNullable(result.json()).ifPresent(json::add);
        status = Math.max(status, result.status());
        leftOut += result.leftOut();
      }
    }
    if (leftOut > 0) {
      Main.OUT.println(
          leftOut
              + (leftOut == 1 ? " finding is" : " findings are")
              + " not shown; --show all shows every one.");
    }
    if (format != Format.TEXT) {
      Main.OUT.println(
          (format == Format.JSON
                  ? JsonReport.of(json)
                  : SarifReport.of(json, Main.version(), locate))
              .toPrettyString());
    }
    return status;
  }

  private Printout result(
      String name,
      Function<Request, Queries> asking,
      Function<FileReport, List<Diagnostic>> compare,
      Predicate<Diagnostic> fails,
      Reports.Observer observer) {
    var path = Inputs.title(name);
    FileReport file;
    boolean showsAll = false;
    String disassembly = null;
    List<String> key = null;
    try {
      observer.starts(Stage.MODEL);
      var opened = open(name, asking);
      if (opened.known != null) {
        return opened.known;
      }
      var snapshot = opened.snapshot;
      disassembly = opened.disassembly;
      key = opened.key;
      var request =
          options.request(snapshot, Inputs.fileOf(name), requireNonNullElse(stage, defaultStage()));
      var queries = asking.apply(request);
      long mishaps = Main.engine().processes().mishaps();
      var result = Reports.advised(queries, run, observer);
      var report = result.report();
      // An error may be the machine's, and even a hint may tell of a tool that could not run.
      if (Diagnostic.anyError(report.diagnostics())
          || Main.engine().processes().mishaps() != mishaps) {
        key = null;
      }
      var regressions = compare.apply(new FileReport(path, snapshot, List.of(), report));
      var settings = request.findings();
      var selected =
          report.with(
              Stream.concat(result.model().stream(), regressions.stream()).toList(),
              new Selection(snapshot, settings));
      showsAll = settings.showsAll();
      // Only what is printed is worth finding in the debug information.
      boolean wantsSources = format != Format.TEXT || locate == Locate.SOURCE;
      file =
          new FileReport(
              path,
              snapshot,
              wantsSources ? new DebugInfo(snapshot).locate(selected) : selected,
              report);
    } catch (Inputs.TooLarge e) {
      file = new FileReport(path, Snapshot.of(""), List.of(e.finding()), Report.NONE);
    } catch (Inputs.Unreadable e) {
      return new Printout("irlens: " + e.getMessage() + "\n", null, Main.UNUSABLE, 0);
    } catch (UnknownRun e) {
      var message = TextReport.printable("irlens: " + path + ": " + e.getMessage());
      return new Printout(message + "\n", null, Main.UNUSABLE, 0);
    } catch (ToolException | SettingsException e) {
      var error = Diagnostic.error(Code.TOOLCHAIN, new Span(0, 0), String.valueOf(e.getMessage()));
      file = new FileReport(path, Snapshot.of(""), List.of(error), Report.NONE);
    } catch (CancellationException e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError | LinkageError fault) {
      if (Exhaustion.lacksThreads(fault)) {
        throw fault;
      }
      boolean exhausted = Exhaustion.caused(fault);
      if (!exhausted) {
        fault.printStackTrace(Main.ERR);
      }
      var failure = exhausted ? ModelStage.outOfMemory() : ModelStage.failure(fault);
      file = new FileReport(path, Snapshot.of(""), List.of(failure), Report.NONE);
    }
    var printout = print(file, disassembly, showsAll, fails);
    if (key != null && file.report().toolchain() != null) {
      Main.engine().processes().remember(key, printout.bytes());
    }
    return printout;
  }

  /** All that a file's printout depends on; none if it is not to be kept. */
  private @Nullable List<String> cacheKey(
      String name, Inputs.Source source, Supplier<Queries> ofFile) {
    boolean isPlainText = source.language() == Language.IR && source.disassembly() == null;
    if (options.cache == null || !goesByTheFileAlone() || !isPlainText) {
      return null;
    }
    var fingerprint = Fingerprint.of(source.text(), ofFile.get()).orElse(null);
    if (fingerprint == null) {
      return null;
    }
    var key = new ArrayList<>(requireNonNull(spec).commandLine().getParseResult().originalArgs());
    key.addAll(List.of(name, "" + Main.colours().enabled(), fingerprint));
    return key;
  }

  private Printout print(
      FileReport file,
      @Nullable String disassembly,
      boolean showsAll,
      Predicate<Diagnostic> fails) {
    int status = file.diagnostics().stream().anyMatch(fails) ? Main.FINDINGS : 0;
    if (format != Format.TEXT) {
      var json = JsonReport.file(file);
      return new Printout(
          "", disassembly == null ? json : json.put("disassembly", disassembly), status, 0);
    }
    var printer = new TextReport(Main.colours(), locate);
    var relevant = relevant(file);
    var printed =
        Digest.of(
            relevant,
            file.diagnostics(),
            fails,
            showsAll ? FindingSettings.Show.ALL : FindingSettings.Show.DEFAULT);
    var text = printer.diagnostics(file.withDiagnostics(printed.findings())) + text(file);
    if (disassembly != null && !text.isEmpty()) {
      text = TextReport.printable(file.path() + ": note: " + disassembly) + "\n" + text;
    }
    return new Printout(text, null, status, printed.leftOut());
  }

  /** A method of its own, so that no copy of the text outlives the split. */
  private Opened open(String name, Function<Request, Queries> asking) {
    Supplier<Queries> ofFile =
        () -> asking.apply(options.request(Snapshot.of(""), Inputs.fileOf(name), Stage.MODEL));
    var source = Inputs.open(name, bytes -> Bitcode.disassemble(ofFile.get(), bytes));
    var key = cacheKey(name, source, ofFile);
    var known = key == null ? null : Main.engine().processes().recall(key).orElse(null);
    if (known != null) {
      return new Opened(Printout.of(known), Snapshot.of(""), null, null);
    }
    var disassembly = source.disassembly();
    return new Opened(null, source.split(), disassembly == null ? null : disassembly.note(), key);
  }

  private Predicate<Diagnostic> failCondition() {
    Predicate<Diagnostic> fails = each -> each.code() == Code.REGRESSION && each.isError();
    for (var what : failOn.isEmpty() ? List.of(Severity.ERROR.id()) : failOn) {
      var severity =
          Arrays.stream(Severity.values()).filter(each -> each.id().equals(what)).findFirst();
      if (severity.isEmpty()
          && Arrays.stream(Code.values()).noneMatch(code -> code.id().equals(what))) {
        throw new SettingsException(
            "--fail-on takes error, warning, information, hint, or one of "
                + Arrays.stream(Code.values()).map(Code::id).collect(joining(", "))
                + "; not "
                + what
                + ".");
      }
      fails =
          fails.or(
              each ->
                  severity
                      .map(least -> each.severity().compareTo(least) <= 0)
                      .orElse(each.code().id().equals(what)));
    }
    return fails;
  }
}
