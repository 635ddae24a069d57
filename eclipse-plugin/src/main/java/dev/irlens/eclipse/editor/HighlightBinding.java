package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import java.util.List;
import org.eclipse.jface.text.source.SourceViewer;

/**
 * Stands in as the highlight reconciler, as the generic editor's own matches words and not names.
 */
public final class HighlightBinding extends EditorBinding {
  @Override
  List<Feature> start(SourceViewer viewer, OpenDocument document) {
    return List.of(new Occurrences(viewer, document));
  }
}
