package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.Supervisor;
import org.eclipse.core.commands.AbstractHandler;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.jface.text.ITextSelection;
import org.eclipse.jface.text.Region;
import org.eclipse.ui.handlers.HandlerUtil;
import org.eclipse.ui.texteditor.ITextEditor;
import org.eclipse.ui.texteditor.ITextEditorExtension2;
import org.jspecify.annotations.Nullable;

/** A command on the active editor. */
abstract class CaretHandler extends AbstractHandler {
  abstract void run(Caret caret, ExecutionEvent event);

  @Override
  public final @Nullable Object execute(ExecutionEvent event) {
    if (HandlerUtil.getActiveEditor(event) instanceof ITextEditor editor
        && editor.getSelectionProvider().getSelection() instanceof ITextSelection selection) {
      var region = new Region(selection.getOffset(), selection.getLength());
      Supervisor.INSTANCE
          .find(editor)
          .ifPresent(document -> run(new Caret(editor, document, region), event));
    }
    return null;
  }

  /** Lets Eclipse offer to make a read-only file writable. */
  static boolean mayEdit(Caret caret) {
    return !(caret.editor() instanceof ITextEditorExtension2 editor)
        || editor.validateEditorInputState();
  }
}
