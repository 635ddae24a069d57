package dev.irlens.server.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CaseFormat;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.features.Action;
import dev.irlens.server.query.DumpLogs;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.schedule.Scheduler;
import dev.irlens.server.schedule.View;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.work.Priority;
import dev.irlens.server.work.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.ProgressParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ShowDocumentParams;
import org.eclipse.lsp4j.WindowClientCapabilities;
import org.eclipse.lsp4j.WorkDoneProgressBegin;
import org.eclipse.lsp4j.WorkDoneProgressCreateParams;
import org.eclipse.lsp4j.WorkDoneProgressEnd;
import org.eclipse.lsp4j.WorkDoneProgressNotification;
import org.eclipse.lsp4j.WorkDoneProgressReport;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * Runs the server's commands, with progress and cancellation. What each answers is in {@link
 * Answers}.
 */
final class Commands {
  static final List<String> NAMES =
      Stream.concat(Answers.BY_NAME.keySet().stream(), InputAnswers.BY_NAME.keySet().stream())
          .sorted()
          .toList();

  private final Engine engine;
  private final Scheduler scheduler;
  private final Publisher publisher;
  private final Pins pins;
  private final PastedCommands pasted = new PastedCommands();
  private final DumpLogs logs = new DumpLogs();
  private final Map<String, Cancellation> running = new ConcurrentHashMap<>();
  private final Supplier<Scratch> shown = com.google.common.base.Suppliers.memoize(Scratch::new);
  private final AtomicInteger serial = new AtomicInteger();

  Commands(Engine engine, Scheduler scheduler, Publisher publisher, Pins pins) {
    this.pins = pins;
    this.engine = engine;
    this.scheduler = scheduler;
    this.publisher = publisher;
  }

  static String nameOf(Action.Kind kind) {
    return "irlens." + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, kind.name());
  }

  void cancel(String token) {
    Optional.ofNullable(running.get(token)).ifPresent(Cancellation::cancel);
  }

  CompletableFuture<Object> execute(ExecuteCommandParams params) {
    var ofInput = InputAnswers.BY_NAME.get(params.getCommand());
    if (ofInput != null) {
      var input = argument(params, InputAnswers.Input.class);
      return engine
          .queue()
          .submit(() -> Priority.ASKED, task -> answer(params.getCommand(), ofInput, input, task))
          .future();
    }
    var kind = Answers.BY_NAME.get(params.getCommand());
    var argument = argument(params, Argument.class);
    var view = scheduler.view(String.valueOf(argument.uri)).orElse(null);
    if (kind == null || view == null) {
      throw error(
          ResponseErrorCode.InvalidParams,
          kind == null
              ? "There is no command " + params.getCommand() + "."
              : params.getCommand() + " takes [{uri}] of an open document.");
    }
    return engine
        .queue()
        .submit(kind::priority, task -> answer(params, kind, argument, view, task))
        .future();
  }

  private Object answer(
      ExecuteCommandParams params, Answers.Kind kind, Argument argument, View view, Task task) {
    try (var progress = new Reporter(params, task.cancellation())) {
      var in = new Convert(view);
      var position = argument.position;
      var picker =
          new RunPicker(argument.run, argument.target, position == null ? -1 : in.offset(position));
      var queries = new Queries(engine, view.request(), view.store(), task);
      var answers =
          new Answers(
              queries, engine.toolchains(), pasted, pins, in, picker, argument, progress::report);
      var ofMir =
          view.snapshot().mir() == null ? null : MirAnswers.BY_NAME.get(params.getCommand());
      var result =
          ofMir == null
              ? kind.answer().apply(answers)
              : ofMir.apply(new MirAnswers(queries, in, picker, argument));
      Runnable show = () -> show(params.getCommand(), result);
      if (argument.show && params.getCommand().equals(CheckAnswers.UPDATE)) {
        new CheckEdits(publisher, scheduler, view).apply(result, show);
      } else if (argument.show) {
        show.run();
      }
      return JsonParser.parseString(result.toString());
    } catch (ToolException | SettingsException e) {
      throw error(ResponseErrorCode.RequestFailed, String.valueOf(e.getMessage()));
    }
  }

  private Object answer(
      String command,
      Function<InputAnswers, JsonNode> answer,
      InputAnswers.Input input,
      Task task) {
    try {
      var result = answer.apply(new InputAnswers(engine, scheduler, logs, input, task));
      if (input.show) {
        show(command, result);
      }
      return JsonParser.parseString(result.toString());
    } catch (ToolException | SettingsException e) {
      throw error(ResponseErrorCode.RequestFailed, String.valueOf(e.getMessage()));
    }
  }

  private static <T> T argument(ExecuteCommandParams params, Class<T> shape) {
    var arguments = requireNonNullElse(params.getArguments(), List.of());
    try {
      var json =
          !arguments.isEmpty() && arguments.get(0) instanceof JsonObject given
              ? given
              : new JsonObject();
      return new Gson().fromJson(json, shape);
    } catch (JsonParseException e) {
      throw error(
          ResponseErrorCode.InvalidParams,
          params.getCommand() + " cannot read its argument: " + e.getMessage());
    }
  }

  /** An editor without a plugin gets the text as a file that lasts as long as the server. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void show(String command, JsonNode result) {
    var text = result.has("text") ? result.path("text").asText() : result.toPrettyString();
    if (publisher.showsDocuments()) {
      var ending =
          Map.of(
                  "llvm", ".ll", "mir", ".mir", "diff", ".diff", "ptx", ".ptx", "gcn", ".s", "sass",
                  ".sass", "asm", ".s")
              .getOrDefault(
                  result.path("language").asText(), result.has("text") ? ".txt" : ".json");
      var file =
          shown
              .get()
              .write(
                  command.replace("irlens.", "") + "-" + serial.incrementAndGet() + ending,
                  text.getBytes(UTF_8));
      var document = new ShowDocumentParams(file.toUri().toString());
      if (result.has("text") && result.has("line")) {
        var start = new Position(result.path("nearestLine").asInt(result.path("line").asInt()), 0);
        document.setSelection(new Range(start, start));
      }
      publisher.client().showDocument(document);
    } else {
      publisher
          .client()
          .showMessage(
              new MessageParams(
                  MessageType.Info, text.substring(0, Math.min(text.length(), 2000))));
    }
  }

  private static ResponseErrorException error(ResponseErrorCode code, String message) {
    return new ResponseErrorException(new ResponseError(code, message, null));
  }

  /** Progress that appears with its first report, under the editor's token or one made for it. */
  private final class Reporter implements AutoCloseable {
    private final ExecuteCommandParams params;
    private final Cancellation cancellation;
    private @Nullable Either<String, Integer> token;

    Reporter(ExecuteCommandParams params, Cancellation cancellation) {
      this.params = params;
      this.cancellation = cancellation;
    }

    synchronized void report(String message) {
      boolean canCreate =
          publisher.can(
              all ->
                  all.map(ClientCapabilities::getWindow)
                      .map(WindowClientCapabilities::getWorkDoneProgress));
      if (token != null) {
        var report = new WorkDoneProgressReport();
        report.setMessage(message);
        send(report);
      } else if (params.getWorkDoneToken() != null || canCreate) {
        var own =
            requireNonNullElse(
                params.getWorkDoneToken(),
                Either.<String, Integer>forLeft("irlens-" + serial.incrementAndGet()));
        if (params.getWorkDoneToken() == null
            && !publisher
                .client()
                .createProgress(new WorkDoneProgressCreateParams(own))
                .handle((done, refusal) -> refusal == null)
                .join()) {
          return;
        }
        token = own;
        running.put(String.valueOf(own.get()), cancellation);
        var begin = new WorkDoneProgressBegin();
        begin.setTitle("irlens");
        begin.setMessage(message);
        begin.setCancellable(true);
        send(begin);
      }
    }

    @Override
    public synchronized void close() {
      if (token != null) {
        running.remove(String.valueOf(token.get()));
        send(new WorkDoneProgressEnd());
      }
    }

    private void send(WorkDoneProgressNotification value) {
      publisher.client().notifyProgress(new ProgressParams(token, Either.forLeft(value)));
    }
  }
}
