package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.UiThread;
import java.util.List;
import org.eclipse.e4.ui.model.application.ui.MUIElement;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.e4.ui.model.application.ui.basic.MPartStack;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IReusableEditor;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.editors.text.EditorsUI;

/** Opens a command's text to the right of the IR, where earlier ones are. */
final class OutputEditor {
  private static final String STACK_TAG = "dev.irlens.eclipse.outputs";

  private OutputEditor() {}

  static void open(IEditorPart source, Output output) {
    var page = source.getSite().getPage();
    if (page == null || page.findEditor(source.getEditorInput()) == null) {
      return;
    }
    for (var reference : page.getEditorReferences()) {
      if (reference.getEditor(false) instanceof IReusableEditor earlier
          && output.replaces(earlier.getEditorInput())) {
        page.reuseEditor(earlier, output);
        page.bringToTop(earlier);
        return;
      }
    }
    try {
      var opened = page.openEditor(output, EditorsUI.DEFAULT_TEXT_EDITOR_ID);
      moveBeside(source, opened.getSite().getService(MPart.class));
      page.activate(opened);
      page.activate(source);
    } catch (PartInitException e) {
      UiThread.tell("Cannot open " + output.name() + ": " + e.getMessage());
    }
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
