package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.Supervisor;
import org.eclipse.core.runtime.IAdapterFactory;
import org.eclipse.ui.texteditor.ITextEditor;
import org.eclipse.ui.views.contentoutline.IContentOutlinePage;
import org.jspecify.annotations.Nullable;

/** Gives the generic editor an outline when it shows IR. */
public final class OutlineFactory implements IAdapterFactory {
  @Override
  public <T> @Nullable T getAdapter(Object part, Class<T> type) {
    return part instanceof ITextEditor editor && Supervisor.INSTANCE.find(editor).isPresent()
        ? type.cast(new OutlinePage(editor))
        : null;
  }

  @Override
  public Class<?>[] getAdapterList() {
    return new Class<?>[] {IContentOutlinePage.class};
  }
}
