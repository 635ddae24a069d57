package dev.irlens.eclipse.editor;

import org.eclipse.core.expressions.PropertyTester;
import org.eclipse.core.runtime.Platform;
import org.eclipse.ui.IEditorInput;

/** Tells by its name whether an input is IR, as Eclipse's own test fails outside the workspace. */
public final class ContentTypeTester extends PropertyTester {
  @Override
  public boolean test(Object input, String property, Object[] arguments, Object expected) {
    return Platform.getContentTypeManager()
        .getContentType("dev.irlens.eclipse.ir")
        .isAssociatedWith(((IEditorInput) input).getName());
  }
}
