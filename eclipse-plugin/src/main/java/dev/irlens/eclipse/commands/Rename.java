package dev.irlens.eclipse.commands;

import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.jface.dialogs.InputDialog;
import org.eclipse.jface.window.Window;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.RenameParams;

/** Renames the name at the caret wherever it is used. */
public final class Rename extends CaretHandler {
  private static final String NOTHING = "There is nothing to rename at the caret.";

  @Override
  void run(Caret caret, ExecutionEvent event) {
    if (mayEdit(caret)) {
      var params = new PrepareRenameParams(caret.document().id(), caret.position());
      caret.ask(
          server -> server.getTextDocumentService().prepareRename(params),
          NOTHING,
          prepared -> askForName(caret, prepared.getSecond().getPlaceholder()));
    }
  }

  private static void askForName(Caret caret, String old) {
    var dialog =
        new InputDialog(
            caret.editor().getSite().getShell(),
            "Rename",
            "New name:",
            old,
            name -> name.isBlank() ? "" : null);
    if (dialog.open() == Window.OK) {
      var params = new RenameParams(caret.document().id(), caret.position(), dialog.getValue());
      caret.ask(
          server -> server.getTextDocumentService().rename(params),
          NOTHING,
          edit -> Edits.apply(caret.document(), edit));
    }
  }
}
