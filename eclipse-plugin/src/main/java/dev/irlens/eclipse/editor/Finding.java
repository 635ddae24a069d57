package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.Positions;
import java.util.Objects;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.IRegion;
import org.eclipse.jface.text.Region;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.MarkupContent;

/** A diagnostic at its place in the text. */
record Finding(IRegion region, int line, DiagnosticSeverity severity, String message, String code) {
  static Finding of(IDocument text, Diagnostic diagnostic) {
    var region = Positions.region(text, diagnostic.getRange());
    if (region.getLength() == 0 && text.getLength() > 0) {
      // Eclipse draws nothing under an empty range.
      region = new Region(Math.max(0, region.getOffset() - 1), 1);
    }
    return new Finding(
        region,
        diagnostic.getRange().getStart().getLine(),
        Objects.requireNonNullElse(diagnostic.getSeverity(), DiagnosticSeverity.Error),
        diagnostic.getMessage().map(plain -> plain, MarkupContent::getValue),
        diagnostic.getCode() == null ? "" : diagnostic.getCode().get().toString());
  }

  /** Hints come by the hundred, and would bury the rest of the Problems view. */
  boolean isProblem() {
    return severity != DiagnosticSeverity.Hint;
  }
}
