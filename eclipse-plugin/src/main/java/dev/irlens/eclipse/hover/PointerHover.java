package dev.irlens.eclipse.hover;

import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.connection.Supervisor;
import java.time.Duration;
import java.util.Set;
import org.eclipse.jface.text.IInformationControlCreator;
import org.eclipse.jface.text.IRegion;
import org.eclipse.jface.text.ITextHover;
import org.eclipse.jface.text.ITextHoverExtension;
import org.eclipse.jface.text.ITextHoverExtension2;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.Region;
import org.eclipse.jface.text.source.Annotation;
import org.eclipse.jface.text.source.IAnnotationModelExtension2;
import org.eclipse.jface.text.source.SourceViewer;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.ui.texteditor.MarkerAnnotation;
import org.jspecify.annotations.Nullable;

/**
 * The hover under the pointer: the diagnostics there, then what the server says. The generic
 * editor's own would stack two controls, and set a long message on a single line. Eclipse asks for
 * it on a background thread.
 */
public final class PointerHover implements ITextHover, ITextHoverExtension, ITextHoverExtension2 {
  /** A marker attribute. The usual message is kept to one line for the Problems view. */
  public static final String MESSAGE_WITH_LINES = "messageWithLines";

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  @Override
  public IRegion getHoverRegion(ITextViewer viewer, int offset) {
    return new Region(offset, 0);
  }

  @Override
  public @Nullable Object getHoverInfo2(ITextViewer viewer, IRegion region) {
    var page = page(viewer, region.getOffset());
    return page.text().isEmpty() ? null : page;
  }

  private RichText page(ITextViewer viewer, int offset) {
    var page = new RichText();
    if (viewer instanceof SourceViewer source
        && source.getVisualAnnotationModel() instanceof IAnnotationModelExtension2 model) {
      model
          .getAnnotationIterator(offset, 1, true, true)
          .forEachRemaining(annotation -> add(page, annotation));
    }
    return MarkdownReader.read(page, markdown(viewer, offset));
  }

  private static void add(RichText page, Annotation annotation) {
    var type = annotation.getType();
    var kind = type.substring(type.lastIndexOf('.') + 1);
    if (annotation.getText() != null
        && !annotation.isMarkedDeleted()
        && Set.of("error", "warning", "info", "hint").contains(kind)) {
      page.startBlock();
      page.add(kind + ": ", RichText.Look.PLAIN.withBold());
      page.add(
          annotation instanceof MarkerAnnotation marked
              ? marked.getMarker().getAttribute(MESSAGE_WITH_LINES, annotation.getText())
              : annotation.getText(),
          RichText.Look.PLAIN);
    }
  }

  private static String markdown(ITextViewer viewer, int offset) {
    return Supervisor.INSTANCE
        .find(viewer.getDocument())
        .flatMap(
            document -> {
              var params =
                  new HoverParams(document.id(), Positions.position(document.text(), offset));
              return document.await(
                  server -> server.getTextDocumentService().hover(params), PATIENCE);
            })
        .map(hover -> hover.getContents().getRight().getValue())
        .orElse("");
  }

  @Override
  @Deprecated
  public String getHoverInfo(ITextViewer viewer, IRegion region) {
    return markdown(viewer, region.getOffset());
  }

  @Override
  public IInformationControlCreator getHoverControlCreator() {
    return HoverControl.PASSING;
  }
}
