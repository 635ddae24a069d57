package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.commands.Edits;
import dev.irlens.eclipse.commands.ServerCommand;
import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.connection.Supervisor;
import java.util.List;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.contentassist.ICompletionProposal;
import org.eclipse.jface.text.quickassist.IQuickAssistInvocationContext;
import org.eclipse.jface.text.quickassist.IQuickAssistProcessor;
import org.eclipse.jface.text.source.Annotation;
import org.eclipse.jface.text.source.ISourceViewer;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.swt.graphics.Point;
import org.jspecify.annotations.Nullable;

/**
 * Quick fixes. Eclipse asks for them on the UI thread, so the list opens with a placeholder and is
 * filled when the server has answered.
 */
public final class QuickFixes implements IQuickAssistProcessor {
  private static final int FITS_THE_LIST = 45;

  private @Nullable List<Fix> arrived;

  private record Fix(String title, Runnable action) implements PlainProposal {
    @Override
    public String getDisplayString() {
      return title;
    }

    /** The list is too narrow for a long title. Eclipse reads this text as HTML. */
    @Override
    public @Nullable String getAdditionalProposalInfo() {
      return title.length() < FITS_THE_LIST
          ? null
          : title.replace("&", "&amp;").replace("<", "&lt;");
    }

    @Override
    public void apply(IDocument text) {
      action.run();
    }
  }

  @Override
  public ICompletionProposal[] computeQuickAssistProposals(IQuickAssistInvocationContext context) {
    if (arrived != null) {
      return arrived.toArray(ICompletionProposal[]::new);
    }
    var viewer = context.getSourceViewer();
    var document = Supervisor.INSTANCE.find(viewer.getDocument()).orElse(null);
    if (document == null) {
      return new ICompletionProposal[0];
    }
    var selection = viewer.getSelectedRange();
    var params =
        new CodeActionParams(
            document.id(),
            Positions.range(document.text(), selection.x, selection.x + selection.y),
            new CodeActionContext(List.of()));
    document.ask(
        server -> server.getTextDocumentService().codeAction(params),
        answer -> {
          int version = document.version();
          fill(
              viewer,
              selection,
              answer.orElse(List.of()).stream()
                  .map(each -> fix(document, version, each.getRight()))
                  .toList());
        },
        reason -> fill(viewer, selection, List.of(note(reason))));
    return new ICompletionProposal[] {note("Looking for fixes...")};
  }

  private void fill(ISourceViewer viewer, Point selection, List<Fix> fixes) {
    if (viewer.getTextWidget() != null && selection.equals(viewer.getSelectedRange())) {
      arrived = fixes.isEmpty() ? List.of(note("No fixes here")) : fixes;
      try {
        viewer.getTextOperationTarget().doOperation(ISourceViewer.QUICK_ASSIST);
      } finally {
        arrived = null;
      }
    }
  }

  private static Fix fix(OpenDocument document, int version, CodeAction action) {
    return new Fix(
        action.getTitle(),
        () -> {
          if (action.getEdit() != null && document.version() == version) {
            Edits.apply(document, action.getEdit());
          }
          if (action.getCommand() != null) {
            ServerCommand.run(document, action.getCommand());
          }
        });
  }

  private static Fix note(String text) {
    return new Fix(text, () -> {});
  }

  @Override
  public boolean canFix(Annotation annotation) {
    return false;
  }

  @Override
  public boolean canAssist(IQuickAssistInvocationContext context) {
    return true;
  }

  @Override
  public @Nullable String getErrorMessage() {
    return null;
  }
}
