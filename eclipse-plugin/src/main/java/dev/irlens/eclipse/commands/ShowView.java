package dev.irlens.eclipse.commands;

import java.util.List;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.jface.viewers.LabelProvider;
import org.eclipse.jface.window.Window;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.ui.dialogs.ElementListSelectionDialog;

/** Lists the texts that the server has for the function at the caret, and opens one. */
public final class ShowView extends CaretHandler {
  private static final String NOTHING = "Put the caret in a function that LLVM has compiled.";

  @Override
  void run(Caret caret, ExecutionEvent event) {
    var params =
        new CodeActionParams(
            caret.document().id(),
            new Range(caret.position(), caret.position()),
            new CodeActionContext(List.of(), List.of(CodeActionKind.Source)));
    caret.ask(
        server -> server.getTextDocumentService().codeAction(params),
        NOTHING,
        views -> pick(caret, views.stream().map(Either::getRight).toList()));
  }

  private static void pick(Caret caret, List<CodeAction> views) {
    if (views.isEmpty()) {
      caret.note(NOTHING);
      return;
    }
    var dialog =
        new ElementListSelectionDialog(
            caret.editor().getSite().getShell(),
            LabelProvider.createTextProvider(view -> ((CodeAction) view).getTitle()));
    dialog.setTitle("irlens");
    dialog.setMessage("Filter (* stands for any text):");
    dialog.setHelpAvailable(false);
    dialog.setElements(views.toArray());
    if (dialog.open() == Window.OK && dialog.getFirstResult() instanceof CodeAction view) {
      ServerCommand.run(caret.document(), view.getCommand());
    }
  }
}
