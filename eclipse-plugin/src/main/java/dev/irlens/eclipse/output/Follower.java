package dev.irlens.eclipse.output;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Question;
import dev.irlens.eclipse.connection.UiThread;
import java.util.function.UnaryOperator;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.ui.IReusableEditor;

/** Asks for an editor's text again whenever the findings for its IR are out. */
public final class Follower implements OpenDocument.Observer {
  private static final String KEY = Follower.class.getName();

  private final OpenDocument document;
  private final Question<Object> question;
  private final IReusableEditor editor;
  private final StyledText widget;

  private Follower(OpenDocument document, Question<Object> question, IReusableEditor editor) {
    this.document = document;
    this.question = question;
    this.editor = editor;
    widget = OutputEditor.widgetOf(editor);
  }

  /** It takes the place of the editor's earlier follower. */
  public static void start(
      OpenDocument document, Question<Object> question, IReusableEditor editor) {
    var follower = new Follower(document, question, editor);
    follower.widget.setData(KEY, follower);
    document.observe(follower);
    // The text may have been edited while the first answer was on its way.
    follower.settled();
  }

  @Override
  public void settled() {
    if (!isInCharge()) {
      document.forget(this);
      return;
    }
    document.ask(
        question,
        answer -> answer.ifPresent(result -> change(shown -> shown.renewedBy(result))),
        reason -> change(shown -> shown.outdatedAs(reason)));
  }

  @Override
  public void closed() {
    // This editor may be closing along with the source.
    var reason = "Its source was closed. Compile it again.";
    UiThread.later(() -> change(shown -> shown.outdatedAs(reason)));
  }

  private boolean isInCharge() {
    return !widget.isDisposed() && equals(widget.getData(KEY));
  }

  private void change(UnaryOperator<Output> change) {
    if (isInCharge() && editor.getEditorInput() instanceof Output shown) {
      var next = change.apply(shown);
      if (!next.equals(shown)) {
        int top = widget.getTopIndex();
        editor.getSite().getPage().reuseEditor(editor, next);
        widget.setTopIndex(top);
      }
    }
  }
}
