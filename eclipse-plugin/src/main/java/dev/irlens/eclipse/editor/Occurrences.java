package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.eclipse.core.commands.State;
import org.eclipse.jface.text.Position;
import org.eclipse.jface.text.source.Annotation;
import org.eclipse.jface.text.source.IAnnotationModelExtension;
import org.eclipse.jface.text.source.SourceViewer;
import org.eclipse.jface.viewers.ISelectionChangedListener;
import org.eclipse.jface.viewers.SelectionChangedEvent;
import org.eclipse.lsp4j.DocumentHighlight;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.commands.ICommandService;
import org.eclipse.ui.handlers.RegistryToggleState;

/** Highlights the uses of the name at the caret, unless the toolbar has that switched off. */
final class Occurrences implements Feature, ISelectionChangedListener {
  /** Eclipse moves every annotation at every edit. */
  private static final int MOST = 1000;

  private final SourceViewer viewer;
  private final OpenDocument document;
  private final Pause pause = new Pause(200, this::refresh);
  private Set<Annotation> shown = Set.of();

  Occurrences(SourceViewer viewer, OpenDocument document) {
    this.viewer = viewer;
    this.document = document;
    viewer.addPostSelectionChangedListener(this);
  }

  @Override
  public void selectionChanged(SelectionChangedEvent event) {
    pause.restart();
  }

  @Override
  public void outdated() {
    pause.restart();
  }

  @Override
  public void close() {
    pause.cancel();
    viewer.removePostSelectionChangedListener(this);
    show(List.of());
  }

  private void refresh() {
    State wanted =
        PlatformUI.getWorkbench()
            .getService(ICommandService.class)
            .getCommand("org.eclipse.ui.genericeditor.togglehighlight")
            .getState(RegistryToggleState.STATE_ID);
    if (wanted != null && Boolean.FALSE.equals(wanted.getValue())) {
      show(List.of());
      return;
    }
    var params =
        new DocumentHighlightParams(
            document.id(), Positions.position(document.text(), viewer.getSelectedRange().x));
    document.ask(server -> server.getTextDocumentService().documentHighlight(params), this::show);
  }

  private void show(List<? extends DocumentHighlight> highlights) {
    var next = new HashMap<Annotation, Position>();
    highlights.stream()
        .limit(MOST)
        .map(each -> Positions.region(document.text(), each.getRange()))
        .forEach(
            at ->
                next.put(
                    new Annotation("org.eclipse.ui.genericeditor.text", false, null),
                    new Position(at.getOffset(), at.getLength())));
    if (document.text().equals(viewer.getDocument())
        && viewer.getAnnotationModel() instanceof IAnnotationModelExtension model) {
      model.replaceAnnotations(shown.toArray(Annotation[]::new), next);
      shown = next.keySet();
    }
  }
}
