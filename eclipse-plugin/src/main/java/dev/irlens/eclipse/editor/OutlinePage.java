package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.connection.Supervisor;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.jface.viewers.ITreeContentProvider;
import org.eclipse.jface.viewers.LabelProvider;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IPropertyListener;
import org.eclipse.ui.texteditor.ITextEditor;
import org.eclipse.ui.views.contentoutline.ContentOutlinePage;
import org.jspecify.annotations.Nullable;

/** The document's symbols in the Outline view. */
final class OutlinePage extends ContentOutlinePage
    implements OpenDocument.Observer, ITreeContentProvider {
  /** A native tree takes minutes to fill with all the symbols of a large module. */
  private static final int ROWS_AT_ONCE = 500;

  /** A place in the tree. It is equal to its successor after an edit, and so stays expanded. */
  private record Row(@Nullable Row parent, int index) {}

  private final ITextEditor editor;
  private final Pause pause = new Pause(400, this::refresh);
  private final IPropertyListener inputListener = this::editorChanged;
  private @Nullable OpenDocument document;
  private List<DocumentSymbol> symbols = List.of();

  OutlinePage(ITextEditor editor) {
    this.editor = editor;
  }

  @Override
  public void createControl(Composite parent) {
    super.createControl(parent);
    var tree = getTreeViewer();
    tree.setUseHashlookup(true);
    tree.setDisplayIncrementally(ROWS_AT_ONCE);
    tree.setContentProvider(this);
    tree.setLabelProvider(
        LabelProvider.createTextProvider(row -> symbol(row).map(OutlinePage::label).orElse("")));
    tree.setInput(editor);
    tree.addPostSelectionChangedListener(
        event -> reveal(event.getStructuredSelection().getFirstElement()));
    editor.addPropertyListener(inputListener);
    editorChanged(editor, IEditorPart.PROP_INPUT);
  }

  @Override
  public void dispose() {
    pause.cancel();
    editor.removePropertyListener(inputListener);
    if (document != null) {
      document.forget(this);
    }
    super.dispose();
  }

  @Override
  public void outdated() {
    pause.restart();
  }

  @Override
  public Object[] getElements(Object input) {
    return rows(null, symbols);
  }

  @Override
  public Object[] getChildren(Object row) {
    return row instanceof Row parent ? rows(parent, children(parent)) : new Object[0];
  }

  @Override
  public @Nullable Object getParent(Object row) {
    return row instanceof Row known ? known.parent() : null;
  }

  @Override
  public boolean hasChildren(Object row) {
    return !children(row).isEmpty();
  }

  private void editorChanged(Object source, int property) {
    if (property == IEditorPart.PROP_INPUT) {
      Optional.ofNullable(document).ifPresent(before -> before.forget(this));
      document = Supervisor.INSTANCE.find(editor).orElse(null);
      Optional.ofNullable(document).ifPresent(after -> after.observe(this));
      refresh();
    }
  }

  private void refresh() {
    if (document != null) {
      var params = new DocumentSymbolParams(document.id());
      document.ask(
          server -> server.getTextDocumentService().documentSymbol(params),
          answer -> show(answer.stream().map(Either::getRight).toList()));
    }
  }

  /** Most edits only move the symbols, and a tree of thousands is slow to refresh. */
  private void show(List<DocumentSymbol> next) {
    boolean same = shape(next).equals(shape(symbols));
    symbols = next;
    if (!same && !getControl().isDisposed()) {
      getTreeViewer().refresh();
    }
  }

  /** A refresh moves the selection too, which must not move the caret of someone typing. */
  private void reveal(@Nullable Object row) {
    var shown = document;
    if (shown != null && getControl().isFocusControl()) {
      symbol(row)
          .map(symbol -> Positions.region(shown.text(), symbol.getSelectionRange()))
          .ifPresent(name -> editor.selectAndReveal(name.getOffset(), name.getLength()));
    }
  }

  private Optional<DocumentSymbol> symbol(@Nullable Object element) {
    if (!(element instanceof Row row)) {
      return Optional.empty();
    }
    var siblings = row.parent() == null ? symbols : children(row.parent());
    return row.index() < siblings.size()
        ? Optional.of(siblings.get(row.index()))
        : Optional.empty();
  }

  private List<DocumentSymbol> children(Object row) {
    return symbol(row).map(DocumentSymbol::getChildren).orElse(List.of());
  }

  private static Object[] rows(@Nullable Row parent, List<DocumentSymbol> symbols) {
    return IntStream.range(0, symbols.size()).mapToObj(index -> new Row(parent, index)).toArray();
  }

  private static List<?> shape(@Nullable List<DocumentSymbol> symbols) {
    return symbols == null
        ? List.of()
        : symbols.stream().map(each -> List.of(label(each), shape(each.getChildren()))).toList();
  }

  private static String label(DocumentSymbol symbol) {
    return (symbol.getName() + "  " + Objects.requireNonNullElse(symbol.getDetail(), "")).strip();
  }
}
