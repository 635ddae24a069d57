package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.hover.PointerHover;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.source.IAnnotationModelExtension;
import org.eclipse.jface.text.source.SourceViewer;
import org.eclipse.jface.text.source.projection.ProjectionViewer;

/**
 * Starts what an editor of IR shows unasked. It stands in as the folding reconciler, which also
 * keeps the generic editor from folding by indentation.
 */
public final class MainBinding extends EditorBinding {
  @Override
  List<Feature> start(SourceViewer viewer, OpenDocument document) {
    KeyScope.install();
    viewer.setTextHover(new PointerHover(), IDocument.DEFAULT_CONTENT_TYPE);

    // All editors of a file share its markers and its annotations.
    document.file().ifPresent(file -> document.observeOnce(new Markers(file, document.text())));
    if (viewer.getAnnotationModel() instanceof IAnnotationModelExtension model) {
      document.observeOnce(new Squiggles(model, document));
    }

    var features =
        new ArrayList<Feature>(List.of(new Colouring(viewer, document), new MiningRefresh(viewer)));
    if (viewer instanceof ProjectionViewer folded) {
      features.add(new Folding(folded, document));
    }
    return features;
  }
}
