package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import org.eclipse.jface.text.IRegion;
import org.eclipse.jface.text.Position;
import org.eclipse.jface.text.Region;
import org.eclipse.jface.text.source.Annotation;
import org.eclipse.jface.text.source.projection.ProjectionAnnotation;
import org.eclipse.jface.text.source.projection.ProjectionViewer;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.FoldingRangeRequestParams;

/** Keeps the folds in step with the text. One that still fits is kept, and so stays closed. */
final class Folding implements Feature {
  /** Eclipse moves every fold at every edit, so a large file keeps only its longest. */
  private static final int MOST = 2000;

  private final ProjectionViewer viewer;
  private final OpenDocument document;
  private final Pause pause = new Pause(400, this::refresh);

  Folding(ProjectionViewer viewer, OpenDocument document) {
    this.viewer = viewer;
    this.document = document;
  }

  @Override
  public void outdated() {
    pause.restart();
  }

  @Override
  public void close() {
    pause.cancel();
  }

  private void refresh() {
    var params = new FoldingRangeRequestParams(document.id());
    document.ask(server -> server.getTextDocumentService().foldingRange(params), this::show);
  }

  private void show(List<FoldingRange> folds) {
    var model = viewer.getProjectionAnnotationModel();
    if (model == null || !document.text().equals(viewer.getDocument())) {
      return;
    }
    var wanted = new HashSet<IRegion>();
    var longestFirst =
        Comparator.<FoldingRange>comparingInt(fold -> fold.getStartLine() - fold.getEndLine());
    for (var fold : folds.stream().sorted(longestFirst).limit(MOST).toList()) {
      int start = Positions.line(document.text(), fold.getStartLine()).getOffset();
      int end = Positions.line(document.text(), fold.getEndLine() + 1).getOffset();
      wanted.add(new Region(start, end - start));
    }
    var gone = new ArrayList<Annotation>();
    model
        .getAnnotationIterator()
        .forEachRemaining(
            fold -> {
              var at = model.getPosition(fold);
              if (at == null || !wanted.remove(new Region(at.offset, at.length))) {
                gone.add(fold);
              }
            });
    var added = new HashMap<Annotation, Position>();
    wanted.forEach(
        at -> added.put(new ProjectionAnnotation(), new Position(at.getOffset(), at.getLength())));
    if (!gone.isEmpty() || !added.isEmpty()) {
      model.modifyAnnotations(gone.toArray(Annotation[]::new), added, null);
    }
  }
}
