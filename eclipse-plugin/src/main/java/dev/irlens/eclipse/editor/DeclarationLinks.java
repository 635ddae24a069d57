package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.commands.Caret;
import dev.irlens.eclipse.commands.OpenDeclaration;
import dev.irlens.eclipse.connection.Supervisor;
import org.eclipse.jface.text.IRegion;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.hyperlink.AbstractHyperlinkDetector;
import org.eclipse.jface.text.hyperlink.IHyperlink;
import org.eclipse.ui.texteditor.ITextEditor;
import org.jspecify.annotations.Nullable;

/**
 * Makes each name a link to its declaration. Eclipse looks for links on the UI thread, so names are
 * taken from the colouring, and the server is asked only when a link is followed.
 */
public final class DeclarationLinks extends AbstractHyperlinkDetector {
  private record DeclarationLink(Caret caret, IRegion name) implements IHyperlink {
    @Override
    public IRegion getHyperlinkRegion() {
      return name;
    }

    @Override
    public String getTypeLabel() {
      return "irlens";
    }

    @Override
    public String getHyperlinkText() {
      return "Open Declaration";
    }

    @Override
    public void open() {
      OpenDeclaration.from(caret);
    }
  }

  @Override
  public IHyperlink @Nullable [] detectHyperlinks(
      ITextViewer viewer, IRegion region, boolean several) {
    var editor = getAdapter(ITextEditor.class);
    var name = Colouring.nameAt(viewer, region.getOffset()).orElse(null);
    var document = Supervisor.INSTANCE.find(viewer.getDocument()).orElse(null);
    return editor == null || name == null || document == null
        ? null
        : new IHyperlink[] {new DeclarationLink(new Caret(editor, document, name), name)};
  }
}
