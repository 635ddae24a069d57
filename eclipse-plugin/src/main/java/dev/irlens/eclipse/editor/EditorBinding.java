package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Supervisor;
import dev.irlens.eclipse.connection.UiThread;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.ITextInputListener;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.reconciler.IReconciler;
import org.eclipse.jface.text.reconciler.IReconcilingStrategy;
import org.eclipse.jface.text.source.SourceViewer;
import org.jspecify.annotations.Nullable;

/** Keeps whatever text an editor shows open in the server, with some features following it. */
abstract class EditorBinding implements IReconciler, ITextInputListener {
  private final List<Feature> features = new ArrayList<>();
  private @Nullable SourceViewer viewer;
  private @Nullable OpenDocument document;

  abstract List<Feature> start(SourceViewer viewer, OpenDocument document);

  @Override
  public void install(ITextViewer installed) {
    if (installed instanceof SourceViewer source) {
      viewer = source;
      source.addTextInputListener(this);
      inputDocumentChanged(null, source.getDocument());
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
            features.addAll(start(source, opened));
            features.forEach(opened::observe);
            features.forEach(Feature::outdated);
          }
        });
  }
}
