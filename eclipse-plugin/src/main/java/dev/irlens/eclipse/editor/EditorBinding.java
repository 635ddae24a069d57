package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Supervisor;
import dev.irlens.eclipse.connection.UiThread;
import dev.irlens.eclipse.hover.PointerHover;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.ITextInputListener;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.reconciler.IReconciler;
import org.eclipse.jface.text.reconciler.IReconcilingStrategy;
import org.eclipse.jface.text.source.IAnnotationModelExtension;
import org.eclipse.jface.text.source.SourceViewer;
import org.eclipse.jface.text.source.projection.ProjectionViewer;
import org.jspecify.annotations.Nullable;

/**
 * Opens an editor's text in the server and starts the features that follow it. It stands in as the
 * folding reconciler, which also keeps the generic editor from folding by indentation.
 */
public final class EditorBinding implements IReconciler, ITextInputListener {
  private final List<Feature> features = new ArrayList<>();
  private @Nullable SourceViewer viewer;
  private @Nullable OpenDocument document;

  @Override
  public void install(ITextViewer installed) {
    if (installed instanceof SourceViewer source) {
      viewer = source;
      source.addTextInputListener(this);
      inputDocumentChanged(null, source.getDocument());
      KeyScope.install();
    }
  }

  @Override
  public void uninstall() {
    inputDocumentAboutToBeChanged(null, null);
    if (viewer != null) {
      viewer.removeTextInputListener(this);
      viewer = null;
    }
  }

  @Override
  public void inputDocumentAboutToBeChanged(@Nullable IDocument before, @Nullable IDocument after) {
    if (document != null) {
      features.forEach(document::forget);
      features.forEach(Feature::close);
      features.clear();
      Supervisor.INSTANCE.release(document);
      document = null;
    }
  }

  @Override
  public void inputDocumentChanged(@Nullable IDocument before, @Nullable IDocument after) {
    var source = viewer;
    if (source == null || after == null) {
      return;
    }
    Supervisor.INSTANCE.acquire(after).ifPresent(opened -> bind(source, opened));
  }

  @Override
  public @Nullable IReconcilingStrategy getReconcilingStrategy(String contentType) {
    return null;
  }

  private void bind(SourceViewer source, OpenDocument opened) {
    document = opened;

    // The editor sets up its hover and its annotation model after it has set the text.
    UiThread.later(
        () -> {
          if (opened.equals(document) && features.isEmpty()) {
            source.setTextHover(new PointerHover(), IDocument.DEFAULT_CONTENT_TYPE);
            features.add(new Colouring(source, opened));
            // All editors of a file share its markers and its annotations.
            opened.file().ifPresent(file -> opened.observeOnce(new Markers(file, opened.text())));
            if (source.getAnnotationModel() instanceof IAnnotationModelExtension model) {
              opened.observeOnce(new Squiggles(model, opened));
            }
            features.add(new MiningRefresh(source));
            if (source instanceof ProjectionViewer folded) {
              features.add(new Folding(folded, opened));
            }
            features.forEach(opened::observe);
            features.forEach(Feature::outdated);
          }
        });
  }
}
