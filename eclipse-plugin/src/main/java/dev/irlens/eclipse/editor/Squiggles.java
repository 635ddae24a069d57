package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.eclipse.jface.text.Position;
import org.eclipse.jface.text.source.Annotation;
import org.eclipse.jface.text.source.IAnnotationModelExtension;
import org.eclipse.lsp4j.Diagnostic;

/**
 * Draws the diagnostics that have no marker: hints, and all those of a file outside the workspace.
 */
final class Squiggles implements OpenDocument.Observer {
  private final IAnnotationModelExtension model;
  private final OpenDocument document;
  private Set<Annotation> shown = Set.of();

  Squiggles(IAnnotationModelExtension model, OpenDocument document) {
    this.model = model;
    this.document = document;
  }

  @Override
  public void diagnosed(List<Diagnostic> diagnostics) {
    var next = new HashMap<Annotation, Position>();
    for (var diagnostic : diagnostics) {
      var finding = Finding.of(document.text(), diagnostic);
      if (!finding.isProblem() || document.file().isEmpty()) {
        next.put(
            new Annotation(type(finding), false, finding.message()),
            new Position(finding.region().getOffset(), finding.region().getLength()));
      }
    }
    model.replaceAnnotations(shown.toArray(Annotation[]::new), next);
    shown = next.keySet();
  }

  private static String type(Finding finding) {
    return switch (finding.severity()) {
      case Error -> "org.eclipse.ui.workbench.texteditor.error";
      case Warning -> "org.eclipse.ui.workbench.texteditor.warning";
      case Information -> "org.eclipse.ui.workbench.texteditor.info";
      case Hint -> "dev.irlens.eclipse.hint";
    };
  }
}
