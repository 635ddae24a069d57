package dev.irlens.eclipse.commands;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.UiThread;
import java.util.List;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.ui.PlatformUI;

/** Applies new CHECK lines, and asks first if they replace the user's own. */
final class CheckUpdate {
  static final String COMMAND = "irlens.updateChecks";

  private CheckUpdate() {}

  static void apply(OpenDocument document, JsonObject update, Runnable showPreview) {
    if (update.get("handWritten").getAsBoolean()) {
      showPreview.run();
      var shell = PlatformUI.getWorkbench().getModalDialogShellProvider().getShell();
      var question = "Replace the checks that were written by hand, as the diff shows?";
      if (!MessageDialog.openQuestion(shell, "irlens", question)) {
        return;
      }
    }
    if (document.version() != update.get("version").getAsInt()) {
      UiThread.tell("The file was edited meanwhile, so its checks stay as they are.");
      return;
    }
    Edits.apply(
        document.text(), List.of(new Gson().fromJson(update.get("edits"), TextEdit[].class)));
    update.getAsJsonArray("notes").forEach(note -> UiThread.tell(note.getAsString()));
  }
}
