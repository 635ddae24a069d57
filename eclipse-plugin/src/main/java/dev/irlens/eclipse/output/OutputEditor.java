package dev.irlens.eclipse.output;

import dev.irlens.eclipse.colour.LineTokens;
import dev.irlens.eclipse.colour.Palette;
import dev.irlens.eclipse.connection.UiThread;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.e4.ui.model.application.ui.MUIElement;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.e4.ui.model.application.ui.basic.MPartStack;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.swt.custom.LineStyleEvent;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.Color;
import org.eclipse.swt.widgets.Control;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IReusableEditor;
import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.editors.text.EditorsUI;

/** Opens a command's text to the right of the IR, where earlier ones are. */
public final class OutputEditor {
  private static final String STACK_TAG = "dev.irlens.eclipse.outputs";

  private OutputEditor() {}

  /** Nothing opens once the source's editor has closed. */
  public static Optional<IReusableEditor> openBeside(IEditorPart source, Output output) {
    var page = source.getSite().getPage();
    if (page == null || page.findEditor(source.getEditorInput()) == null) {
      return Optional.empty();
    }
    for (var reference : page.getEditorReferences()) {
      if (reference.getEditor(false) instanceof IReusableEditor earlier
          && output.replaces(earlier.getEditorInput())) {
        page.reuseEditor(earlier, output);
        page.bringToTop(earlier);
        return Optional.of(earlier);
      }
    }
    var opened = open(page, output);
    opened.ifPresent(
        editor -> {
          moveBeside(source, editor.getSite().getService(MPart.class));
          page.activate(editor);
          page.activate(source);
        });
    return opened;
  }

  public static Optional<IReusableEditor> open(IWorkbenchPage page, Output output) {
    try {
      var opened = (IReusableEditor) page.openEditor(output, EditorsUI.DEFAULT_TEXT_EDITOR_ID);
      var widget = widgetOf(opened);
      widget.addLineStyleListener(line -> colour(line, output.language(), widget.getBackground()));
      return Optional.of(opened);
    } catch (PartInitException e) {
      UiThread.tell("Cannot open " + output.name() + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  static StyledText widgetOf(IEditorPart editor) {
    return (StyledText) editor.getAdapter(Control.class);
  }

  private static void colour(LineStyleEvent line, String language, Color background) {
    var styles = new ArrayList<StyleRange>();
    for (var piece : LineTokens.in(line.lineText, language)) {
      var style = Palette.style(piece.type(), background);
      style.start = line.lineOffset + piece.start();
      style.length = piece.end() - piece.start();
      styles.add(style);
    }
    line.styles = styles.toArray(StyleRange[]::new);
  }

  private static void moveBeside(IEditorPart source, MPart part) {
    var model = source.getSite().getService(EModelService.class);
    MUIElement home = source.getSite().getService(MPart.class).getParent();
    if (!(home instanceof MPartStack left)) {
      return;
    }
    var right =
        model
            .findElements(
                model.getTopLevelWindowFor(left), null, MPartStack.class, List.of(STACK_TAG))
            .stream()
            .filter(stack -> stack.isToBeRendered() && !stack.equals(left))
            .findFirst();
    var stack = right.orElseGet(() -> model.createModelElement(MPartStack.class));
    if (!stack.getChildren().contains(part)) {
      part.getParent().getChildren().remove(part);
      stack.getChildren().add(part);
    }
    stack.setSelectedElement(part);
    if (right.isEmpty()) {
      stack.getTags().add(STACK_TAG);
      model.insert(stack, left, EModelService.RIGHT_OF, 0.4f);
    }
  }
}
