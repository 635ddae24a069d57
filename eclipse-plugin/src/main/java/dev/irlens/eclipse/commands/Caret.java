package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.connection.Question;
import dev.irlens.eclipse.connection.UiThread;
import java.util.function.Consumer;
import org.eclipse.jface.text.IRegion;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.ui.texteditor.ITextEditor;

/** The selection in an editor whose text the server holds. */
public record Caret(ITextEditor editor, OpenDocument document, IRegion selection) {
  Position position() {
    return Positions.position(document.text(), selection.getOffset());
  }

  /** Gives up with a note in the status line if the answer is empty. */
  <T> void ask(Question<T> question, String nothing, Consumer<T> answered) {
    document.ask(
        question, answer -> answer.ifPresentOrElse(answered, () -> note(nothing)), UiThread::tell);
  }

  void note(String message) {
    editor.getEditorSite().getActionBars().getStatusLineManager().setMessage(message);
  }

  void moveTo(Range range) {
    var history = editor.getSite().getPage().getNavigationHistory();
    var region = Positions.region(document.text(), range);
    history.markLocation(editor);
    editor.selectAndReveal(region.getOffset(), region.getLength());
    history.markLocation(editor);
  }
}
