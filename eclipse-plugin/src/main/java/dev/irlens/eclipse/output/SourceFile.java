package dev.irlens.eclipse.output;

import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.connection.UiThread;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.core.filesystem.EFS;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.ide.IDE;
import org.eclipse.ui.texteditor.ITextEditor;

/** Opens a file that debug information names. It never goes to a program outside Eclipse. */
public final class SourceFile {
  private SourceFile() {}

  /** The line counts from 0. */
  public static void open(String uri, int line) {
    var file = Path.of(URI.create(uri));
    if (!Files.isRegularFile(file)) {
      UiThread.tell("The debug information names " + file + ", which is not on this machine.");
      return;
    }
    var page = PlatformUI.getWorkbench().getActiveWorkbenchWindow().getActivePage();
    try {
      var store = EFS.getLocalFileSystem().fromLocalFile(file.toFile());
      var editor = IDE.openInternalEditorOnFileStore(page, store).getAdapter(ITextEditor.class);
      if (editor != null) {
        var text = editor.getDocumentProvider().getDocument(editor.getEditorInput());
        editor.selectAndReveal(Positions.line(text, line).getOffset(), 0);
      }
    } catch (PartInitException e) {
      UiThread.tell("Cannot open " + file + ": " + e.getMessage());
    }
  }
}
