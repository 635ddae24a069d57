package dev.irlens.eclipse.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.jface.text.ITextSelection;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.codemining.ICodeMining;
import org.eclipse.jface.text.source.SourceViewer;
import org.eclipse.jface.text.source.inlined.AbstractInlinedAnnotation;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Tree;
import org.eclipse.swt.widgets.TreeItem;
import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.texteditor.ITextEditor;

/** Reads what the workbench shows. All of it is for the UI thread. */
final class Screen {
  private Screen() {}

  static IWorkbenchPage page() {
    return PlatformUI.getWorkbench().getWorkbenchWindows()[0].getActivePage();
  }

  static Shell window() {
    return page().getWorkbenchWindow().getShell();
  }

  static ITextEditor editor() {
    return (ITextEditor) page().getActiveEditor();
  }

  static SourceViewer viewer() {
    return (SourceViewer) editor().getAdapter(ITextViewer.class);
  }

  static String text() {
    return viewer().getDocument().get();
  }

  static String selection() {
    var selection = (ITextSelection) viewer().getSelection();
    return (selection.getStartLine() + 1) + ": " + selection.getText();
  }

  /** Each as its kind and the text under it, such as {@code error %x}. */
  static List<String> annotations() {
    var model = viewer().getVisualAnnotationModel();
    var all = new ArrayList<String>();
    model
        .getAnnotationIterator()
        .forEachRemaining(
            each -> {
              var at = model.getPosition(each);
              if (at != null && at.offset + at.length <= text().length()) {
                all.add(
                    each.getType().replaceAll(".*\\.", "")
                        + " "
                        + text().substring(at.offset, at.offset + at.length));
              }
            });
    return all;
  }

  /** The labels of the code minings, which no API gives out. */
  static List<String> minings() throws ReflectiveOperationException {
    var labels = new ArrayList<String>();
    for (var all = viewer().getAnnotationModel().getAnnotationIterator(); all.hasNext(); ) {
      if (all.next() instanceof AbstractInlinedAnnotation inlined) {
        var field = inlined.getClass().getDeclaredField("fMinings");
        field.setAccessible(true);
        ((List<?>) field.get(inlined))
            .forEach(mining -> labels.add(((ICodeMining) mining).getLabel()));
      }
    }
    return labels;
  }

  /** The rows of the tree in a view, expanded, with their cells joined. */
  static List<String> rows(String view) {
    return rows(tree(view).getItems()).toList();
  }

  static Tree tree(String view) {
    var pane = (Control) page().findView(view).getSite().getService(MPart.class).getWidget();
    return within(pane, Tree.class).findFirst().orElseThrow();
  }

  static Stream<Shell> popups() {
    return Stream.of(Display.getCurrent().getShells())
        .filter(
            shell -> shell.isVisible() && !shell.equals(window()) && shell.getLocation().y < 5000);
  }

  static <T extends Control> Stream<T> inPopups(Class<T> type) {
    return popups().flatMap(shell -> within(shell, type));
  }

  static List<String> listed() {
    return inPopups(Table.class)
        .flatMap(table -> Stream.of(table.getItems()))
        .map(TableItem::getText)
        .toList();
  }

  static String hover() {
    return inPopups(StyledText.class).map(StyledText::getText).collect(Collectors.joining());
  }

  static String dialog() {
    return inPopups(Label.class).map(Label::getText).collect(Collectors.joining("\n"));
  }

  private static Stream<String> rows(TreeItem[] items) {
    return Stream.of(items)
        .flatMap(
            item -> {
              if (item.getItemCount() > 0 && !item.getExpanded()) {
                var expansion = new org.eclipse.swt.widgets.Event();
                expansion.item = item;
                item.getParent().notifyListeners(SWT.Expand, expansion);
                item.setExpanded(true);
              }
              var cells =
                  IntStream.range(0, Math.max(1, item.getParent().getColumnCount()))
                      .mapToObj(item::getText);
              return Stream.concat(
                  Stream.of(cells.collect(Collectors.joining(" | "))), rows(item.getItems()));
            });
  }

  static <T extends Control> Stream<T> within(Control control, Class<T> type) {
    var below =
        control instanceof Composite parent
            ? Stream.of(parent.getChildren()).flatMap(child -> within(child, type))
            : Stream.<T>empty();
    return Stream.concat(
        Stream.of(control).filter(type::isInstance).filter(Control::isVisible).map(type::cast),
        below);
  }
}
