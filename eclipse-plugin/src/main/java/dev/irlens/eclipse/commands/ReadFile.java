package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.Supervisor;
import dev.irlens.eclipse.connection.UiThread;
import dev.irlens.eclipse.output.Output;
import dev.irlens.eclipse.output.OutputEditor;
import java.util.List;
import java.util.Map;
import org.eclipse.core.commands.AbstractHandler;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.runtime.Adapters;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.ui.handlers.HandlerUtil;
import org.jspecify.annotations.Nullable;

/** Shows the text of the selected bitcode, or the failures in the selected log. */
public final class ReadFile extends AbstractHandler {
  @Override
  public @Nullable Object execute(ExecutionEvent event) {
    var selected = HandlerUtil.getCurrentStructuredSelection(event).getFirstElement();
    var file = Adapters.adapt(selected, IFile.class);
    if (file == null || file.getLocation() == null) {
      return null;
    }
    var page = HandlerUtil.getActiveWorkbenchWindow(event).getActivePage();
    var uri = file.getLocation().toPath().toUri().toString();
    var command = "bc".equals(file.getFileExtension()) ? "irlens.disassemble" : "irlens.triage";
    var params = new ExecuteCommandParams(command, List.of(Map.of("uri", uri)));
    Waiting.forResult(
        "Reading " + file.getName(),
        Supervisor.INSTANCE.request(server -> server.getWorkspaceService().executeCommand(params)),
        result -> {
          var output = Output.of(uri, file.getName(), result);
          if (output.text().isEmpty()) {
            UiThread.tell(file.getName() + " is not LLVM bitcode.");
          } else {
            OutputEditor.open(page, output);
          }
        });
    return null;
  }
}
