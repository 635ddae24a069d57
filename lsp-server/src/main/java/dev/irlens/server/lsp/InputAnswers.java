package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.bitcode.Producer;
import dev.irlens.passes.log.DumpLog;
import dev.irlens.passes.log.LocalTests;
import dev.irlens.passes.log.Triage;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.query.Bitcode;
import dev.irlens.server.query.DumpLogs;
import dev.irlens.server.query.Logs;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.Repaired;
import dev.irlens.server.query.Reproduction;
import dev.irlens.server.query.Store;
import dev.irlens.server.report.DumpReport;
import dev.irlens.server.report.TriageReport;
import dev.irlens.server.schedule.Scheduler;
import dev.irlens.server.work.Task;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The commands about what is not yet a module: bitcode, logs and fragments. */
record InputAnswers(Engine engine, Scheduler scheduler, DumpLogs logs, Input argument, Task task) {
  static final Map<String, Function<InputAnswers, JsonNode>> BY_NAME =
      Map.of(
          "irlens.disassemble",
          InputAnswers::disassemble,
          "irlens.repair",
          InputAnswers::repair,
          "irlens.triage",
          InputAnswers::triage,
          "irlens.reproduce",
          InputAnswers::reproduce,
          "irlens.logFunctions",
          InputAnswers::logFunctions,
          "irlens.logPasses",
          InputAnswers::logPasses,
          "irlens.logPassDiff",
          InputAnswers::logPassDiff);

  /** Their argument, as Gson fills it. The {@code uri} is that of a file, but for a fragment. */
  static final class Input {
    @Nullable String uri;
    @Nullable String text;
    @Nullable String test;
    @Nullable String function;
    int index;
    int step;
    boolean show;
  }

  private interface Reading<T> {
    T get() throws IOException;
  }

  private JsonNode disassemble() {
    var bytes = read(() -> bytes(file()));
    if (!Producer.isBitcode(bytes)) {
      Logs.requireText(bytes);
      return object().put("bitcode", false);
    }
    var queries =
        new Queries(engine, scheduler.request(file(), Snapshot.of("")), new Store(), task);
    var disassembly = Bitcode.disassemble(queries, bytes);
    var result = Answers.text(disassembly.text(), "llvm").put("bitcode", true);
    disassembly.warning().ifPresent(warning -> result.put("warning", warning));
    return result.put("toolchain", disassembly.reader().version());
  }

  private static byte[] bytes(Path file) throws IOException {
    if (Files.size(file) > ModelStage.LARGEST_TEXT) {
      throw new ToolException(ModelStage.tooLarge().message());
    }
    return Files.readAllBytes(file);
  }

  private JsonNode repair() {
    var repaired = Repaired.of(fragment());
    var result =
        Answers.text(repaired.repair().text(), "llvm").put("accepted", repaired.isAccepted());
    repaired.repair().assumptions().forEach(result.putArray("assumptions")::add);
    return result.put("summary", repaired.summary());
  }

  /** Of an open document, or else of the argument's text. */
  private Queries fragment() {
    if (argument.text == null) {
      return queriesOf(argument.uri);
    }
    var file = Convert.file(String.valueOf(argument.uri));
    return new Queries(
        engine, scheduler.request(file, Snapshot.of(argument.text)), new Store(), task);
  }

  private Queries queriesOf(@Nullable String uri) {
    var view =
        scheduler
            .view(String.valueOf(uri))
            .orElseThrow(() -> new ToolException(uri + " is no open document."));
    return new Queries(engine, view.request(), view.store(), task);
  }

  private JsonNode triage() {
    var triage = triaged();
    var tests = new LocalTests(scheduler.request(null, Snapshot.of("")).trust().workspace());
    var result = object();
    var rows = result.putArray("failures");
    var text = new StringJoiner("\n");
    for (var failure : triage.failures()) {
      var file = tests.find(failure);
      var report = new TriageReport(failure, file.orElse(null));
      var row = report.json().put("title", report.title()).put("summary", report.summary());
      file.ifPresent(found -> row.put("uri", found.toUri().toString()));
      rows.add(row);
      text.add(report.text());
    }
    Logs.remark(triage).ifPresent(text::add);
    return result.put("text", text.toString()).put("language", "plaintext");
  }

  private JsonNode reproduce() {
    var failures = triaged().failures();
    if (argument.index < 0 || argument.index >= failures.size()) {
      throw new ToolException("The log has no failure with the index " + argument.index + ".");
    }
    var here = Reproduction.of(queriesOf(argument.test), failures.get(argument.index));
    return Answers.text(here.text(), "plaintext").put("verdict", here.verdict().id());
  }

  private Triage triaged() {
    return read(
        argument.text != null
            ? () -> Triage.of(new StringReader(requireNonNull(argument.text)))
            : () -> Logs.triage(file()));
  }

  private JsonNode logFunctions() {
    var result = object();
    dumps().functions().forEach(result.putArray("functions")::add);
    return result;
  }

  private JsonNode logPasses() {
    var result = object().put("function", argument.function);
    return result.set(
        "passes", read(() -> DumpReport.passes(dumps(), String.valueOf(argument.function))));
  }

  private JsonNode logPassDiff() {
    return read(
        () -> DumpReport.pass(dumps(), String.valueOf(argument.function), argument.step).json());
  }

  private DumpLog dumps() {
    return read(() -> logs.of(file(), task.cancellation()));
  }

  private <T> T read(Reading<T> reading) {
    try {
      return reading.get();
    } catch (IOException e) {
      throw new ToolException("Cannot read " + argument.uri + ": " + e.getMessage());
    }
  }

  /** A pipe or a device would never end. */
  private Path file() {
    var file = Convert.file(String.valueOf(argument.uri));
    if (file == null || !Files.isRegularFile(file)) {
      throw new ToolException("There is no file " + argument.uri + ".");
    }
    return file;
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
