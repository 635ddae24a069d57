package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import java.util.List;
import java.util.Optional;
import org.eclipse.jface.text.BadLocationException;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.RewriteSessionEditProcessor;
import org.eclipse.jface.text.TextUtilities;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.text.edits.MultiTextEdit;
import org.eclipse.text.edits.ReplaceEdit;
import org.eclipse.text.undo.DocumentUndoManagerRegistry;
import org.eclipse.text.undo.IDocumentUndoManager;

/** Applies the server's edits as one step of undo. */
public final class Edits {
  private Edits() {}

  /** The server only ever edits the document that it was asked about. */
  public static void apply(OpenDocument document, WorkspaceEdit edit) {
    apply(document.text(), edit.getChanges().getOrDefault(document.id().getUri(), List.of()));
  }

  static void apply(IDocument text, List<TextEdit> edits) {
    var all = new MultiTextEdit();
    var lineEnd = TextUtilities.getDefaultLineDelimiter(text);
    for (var edit : edits) {
      var region = Positions.region(text, edit.getRange());
      all.addChild(
          new ReplaceEdit(
              region.getOffset(),
              region.getLength(),
              edit.getNewText().replaceAll("\r?\n", lineEnd)));
    }
    var undo = Optional.ofNullable(DocumentUndoManagerRegistry.getDocumentUndoManager(text));
    undo.ifPresent(IDocumentUndoManager::beginCompoundChange);
    try {
      new RewriteSessionEditProcessor(text, all, org.eclipse.text.edits.TextEdit.NONE)
          .performEdits();
    } catch (BadLocationException e) {
      throw new IllegalStateException("An edit lies outside the text it was made for.", e);
    } finally {
      undo.ifPresent(IDocumentUndoManager::endCompoundChange);
    }
  }
}
