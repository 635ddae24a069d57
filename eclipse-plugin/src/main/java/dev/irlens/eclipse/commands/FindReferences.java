package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.Positions;
import java.util.List;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.viewers.LabelProvider;
import org.eclipse.jface.window.Window;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.ui.dialogs.ElementListSelectionDialog;

/** Lists the lines that mention the name at the caret, and goes to the one that is picked. */
public final class FindReferences extends CaretHandler {
  private static final String NOTHING = "There is no name at the caret.";
  private static final int LONGEST_LINE = 200;

  @Override
  void run(Caret caret, ExecutionEvent event) {
    var params =
        new ReferenceParams(caret.document().id(), caret.position(), new ReferenceContext(true));
    caret.ask(
        server -> server.getTextDocumentService().references(params),
        NOTHING,
        places -> pick(caret, places));
  }

  private static void pick(Caret caret, List<? extends Location> places) {
    if (places.isEmpty()) {
      caret.note(NOTHING);
      return;
    }
    var dialog =
        new ElementListSelectionDialog(
            caret.editor().getSite().getShell(),
            LabelProvider.createTextProvider(
                place -> label(caret.document().text(), (Location) place)));
    dialog.setTitle("References");
    dialog.setMessage(places.size() + " in this file. Filter (* stands for any text):");
    dialog.setHelpAvailable(false);
    dialog.setSize(100, 16);
    dialog.setElements(places.toArray());
    if (dialog.open() == Window.OK && dialog.getFirstResult() instanceof Location place) {
      caret.moveTo(place.getRange());
    }
  }

  /** The dialog sorts by label and merges equal ones, hence the padding and the column. */
  private static String label(IDocument text, Location place) {
    var start = place.getRange().getStart();
    var line = Positions.slice(text, Positions.line(text, start.getLine())).strip();
    int digits = String.valueOf(text.getNumberOfLines()).length();
    var number = String.valueOf(start.getLine() + 1);
    return "0".repeat(Math.max(0, digits - number.length()))
        + number
        + ":"
        + (start.getCharacter() + 1)
        + "   "
        + line.substring(0, Math.min(line.length(), LONGEST_LINE));
  }
}
