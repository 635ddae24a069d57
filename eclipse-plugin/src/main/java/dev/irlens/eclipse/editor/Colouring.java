package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.colour.Palette;
import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jface.text.DocumentEvent;
import org.eclipse.jface.text.IDocumentListener;
import org.eclipse.jface.text.IRegion;
import org.eclipse.jface.text.ITextPresentationListener;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.Region;
import org.eclipse.jface.text.TextPresentation;
import org.eclipse.jface.text.source.SourceViewer;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticTag;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SemanticTokensRangeParams;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.events.PaintEvent;
import org.eclipse.swt.events.PaintListener;

/**
 * Colours the lines in view and those near them, so that a keystroke costs the same in a file of
 * any size.
 */
final class Colouring
    implements Feature, ITextPresentationListener, PaintListener, IDocumentListener {
  private static final int MARGIN_LINES = 200;
  private static final Set<String> NAMES =
      Set.of("function", "variable", "parameter", "label", "struct", "macro");

  private final SourceViewer viewer;
  private final OpenDocument document;
  private final Pause pause = new Pause(30, this::refresh);
  private List<Token> tokens = List.of();
  private List<Token> faded = List.of();
  private int firstLine;
  private int lastLine;
  private int requests;

  Colouring(SourceViewer viewer, OpenDocument document) {
    this.viewer = viewer;
    this.document = document;
    viewer.setData(Colouring.class.getName(), this);
    viewer.addTextPresentationListener(this);
    // A viewport listener misses jumps and folding.
    viewer.getTextWidget().addPaintListener(this);
    document.text().addDocumentListener(this);
  }

  static Optional<IRegion> nameAt(ITextViewer viewer, int offset) {
    return viewer instanceof SourceViewer source
            && source.getData(Colouring.class.getName()) instanceof Colouring colouring
        ? colouring.tokens.stream()
            .filter(
                token ->
                    token.start() <= offset
                        && offset <= token.end()
                        && NAMES.contains(token.type()))
            .findFirst()
            .map(token -> new Region(token.start(), token.end() - token.start()))
        : Optional.empty();
  }

  @Override
  public void close() {
    pause.cancel();
    viewer.setData(Colouring.class.getName(), null);
    viewer.removeTextPresentationListener(this);
    Optional.ofNullable(viewer.getTextWidget())
        .filter(widget -> !widget.isDisposed())
        .ifPresent(widget -> widget.removePaintListener(this));
    document.text().removeDocumentListener(this);
  }

  @Override
  public void outdated() {
    pause.restart();
  }

  @Override
  public void paintControl(PaintEvent paint) {
    if (viewer.getTopIndex() < firstLine + (firstLine == 0 ? 0 : MARGIN_LINES / 2)
        || bottomLine() > lastLine - MARGIN_LINES / 2) {
      refresh();
    }
  }

  @Override
  public void diagnosed(List<Diagnostic> diagnostics) {
    var before = faded;
    faded =
        diagnostics.stream()
            .filter(
                each ->
                    each.getTags() != null && each.getTags().contains(DiagnosticTag.Unnecessary))
            .map(each -> Positions.region(document.text(), each.getRange()))
            .map(at -> new Token(at.getOffset(), at.getOffset() + at.getLength(), Palette.FADED))
            .toList();
    if (!faded.equals(before)) {
      repaint();
    }
  }

  @Override
  public void documentAboutToBeChanged(DocumentEvent edit) {
    int added = edit.getText() == null ? 0 : edit.getText().length();
    tokens = Token.moved(tokens, edit.getOffset(), edit.getLength(), added);
    faded = Token.moved(faded, edit.getOffset(), edit.getLength(), added);
  }

  @Override
  public void documentChanged(DocumentEvent edit) {}

  @Override
  public void applyTextPresentation(TextPresentation presentation) {
    presentation.mergeStyleRanges(styles(tokens, presentation.getExtent()));
    // These may overlap, which one merge does not allow.
    for (var style : styles(faded, presentation.getExtent())) {
      presentation.mergeStyleRange(style);
    }
  }

  private StyleRange[] styles(List<Token> all, IRegion extent) {
    var styles = new ArrayList<StyleRange>();
    var background = viewer.getTextWidget().getBackground();
    for (var token : all) {
      int start = Math.max(token.start(), extent.getOffset());
      int end = Math.min(token.end(), extent.getOffset() + extent.getLength());
      if (start < end) {
        var style = Palette.style(token.type(), background);
        style.start = start;
        style.length = end - start;
        styles.add(style);
      }
    }
    return styles.toArray(StyleRange[]::new);
  }

  private void refresh() {
    firstLine = Math.max(0, viewer.getTopIndex() - MARGIN_LINES);
    lastLine = bottomLine() + MARGIN_LINES;
    var near = near();
    int asked = ++requests;
    var params =
        new SemanticTokensRangeParams(
            document.id(),
            Positions.range(
                document.text(), near.getOffset(), near.getOffset() + near.getLength()));
    document.ask(
        server -> server.getTextDocumentService().semanticTokensRange(params),
        answer -> {
          // Answers about different parts of one text may overtake each other.
          if (asked == requests && document.text().equals(viewer.getDocument())) {
            tokens = Token.decode(document.text(), answer.getData(), document.tokenTypes());
            repaint();
          }
        });
  }

  private void repaint() {
    var near = near();
    viewer.invalidateTextPresentation(near.getOffset(), near.getLength());
  }

  private int bottomLine() {
    return Math.max(viewer.getTopIndex(), viewer.getBottomIndex());
  }

  private IRegion near() {
    return Positions.region(
        document.text(), new Range(new Position(firstLine, 0), new Position(lastLine + 1, 0)));
  }
}
