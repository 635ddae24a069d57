package dev.irlens.eclipse.commands;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.UiThread;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.Status;
import org.eclipse.core.runtime.jobs.Job;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.ui.PlatformUI;

/** Runs one of the server's commands as a job that can be cancelled, and opens its text. */
public final class ServerCommand {
  private static final Map<String, String> ENDINGS =
      Map.of("llvm", ".ll", "mir", ".mir", "ptx", ".ptx", "gcn", ".s", "asm", ".s");

  private ServerCommand() {}

  public static void run(OpenDocument document, Command command) {
    var source =
        PlatformUI.getWorkbench().getActiveWorkbenchWindow().getActivePage().getActiveEditor();
    var argument = ((JsonObject) command.getArguments().get(0)).deepCopy();
    // With it the server would write the text to a file, for editors that have no plugin.
    argument.remove("show");
    var params = new ExecuteCommandParams(command.getCommand(), List.of(argument));
    var answer = document.request(server -> server.getWorkspaceService().executeCommand(params));
    var stem =
        source.getEditorInput().getName().replaceFirst("\\.[^.]*$", ".")
            + (argument.has("target") && command.getCommand().equals("irlens.compile")
                ? argument.get("target").getAsString()
                : command.getCommand().replace("irlens.", ""));
    Job.create(
            command.getTitle(),
            monitor -> {
              try {
                var result = (JsonObject) new Gson().toJsonTree(await(answer, monitor));
                var ending = ENDINGS.getOrDefault(field(result, "language"), ".txt");
                var output =
                    new Output(
                        document.id().getUri(),
                        stem + ending,
                        field(result, "command"),
                        field(result, "text"));
                Runnable show = () -> OutputEditor.open(source, output);
                boolean edits = command.getCommand().equals(CheckUpdate.COMMAND);
                UiThread.later(edits ? () -> CheckUpdate.apply(document, result, show) : show);
              } catch (ExecutionException e) {
                UiThread.tell(String.valueOf(e.getCause() == null ? e : e.getCause().getMessage()));
              } catch (InterruptedException | CancellationException e) {
                return Status.CANCEL_STATUS;
              }
              return Status.OK_STATUS;
            })
        .schedule();
  }

  /** A job learns of its cancellation only by asking. */
  private static Object await(CompletableFuture<Object> answer, IProgressMonitor monitor)
      throws ExecutionException, InterruptedException {
    while (true) {
      try {
        return answer.get(100, MILLISECONDS);
      } catch (TimeoutException e) {
        if (monitor.isCanceled()) {
          answer.cancel(true);
        }
      }
    }
  }

  private static String field(JsonObject result, String name) {
    return result.get(name) instanceof JsonPrimitive value ? value.getAsString() : "";
  }
}
