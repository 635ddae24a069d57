package dev.irlens.eclipse.commands;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Question;
import dev.irlens.eclipse.output.Follower;
import dev.irlens.eclipse.output.Output;
import dev.irlens.eclipse.output.OutputEditor;
import java.util.List;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.ui.PlatformUI;

/** Runs one of the server's commands on a document, and opens its text. */
public final class ServerCommand {
  static final String COMPILE = "irlens.compile";

  private ServerCommand() {}

  public static void run(OpenDocument document, Command command) {
    var source =
        PlatformUI.getWorkbench().getActiveWorkbenchWindow().getActivePage().getActiveEditor();
    var name = command.getCommand();
    var argument = ((JsonObject) command.getArguments().get(0)).deepCopy();
    // With it the server would write the text to a file, for editors that have no plugin.
    argument.remove("show");
    if (name.equals(COMPILE) && argument.has("run")) {
      // The run says what is meant, and edits move the place.
      argument.remove("position");
    }
    var params = new ExecuteCommandParams(name, List.of(argument));
    Question<Object> question = server -> server.getWorkspaceService().executeCommand(params);
    var stem =
        source.getEditorInput().getName().replaceFirst("\\.[^.]*$", ".") + subject(name, argument);
    Waiting.forResult(
        command.getTitle(),
        document.request(question),
        result -> {
          var output = Output.of(document.id().getUri(), stem, result);
          if (name.equals(CheckUpdate.COMMAND)) {
            var update = (JsonObject) new Gson().toJsonTree(result);
            CheckUpdate.apply(document, update, () -> OutputEditor.openBeside(source, output));
          } else {
            OutputEditor.openBeside(source, output)
                .filter(editor -> name.equals(COMPILE))
                .ifPresent(editor -> Follower.start(document, question, editor));
          }
        });
  }

  /** Compiled code is named after its run, whose id starts with the target. */
  private static String subject(String command, JsonObject argument) {
    var run = argument.has("run") ? argument.get("run") : argument.get("target");
    return command.equals(COMPILE) && run != null
        ? run.getAsString().replace(" passes=default<O2>", "")
        : command.replace("irlens.", "");
  }
}
