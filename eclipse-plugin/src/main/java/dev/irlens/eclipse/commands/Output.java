package dev.irlens.eclipse.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.eclipse.core.resources.IEncodedStorage;
import org.eclipse.core.resources.IStorage;
import org.eclipse.core.runtime.IPath;
import org.eclipse.jface.resource.ImageDescriptor;
import org.eclipse.ui.IEditorInput;
import org.eclipse.ui.IPersistableElement;
import org.eclipse.ui.IStorageEditorInput;
import org.jspecify.annotations.Nullable;

/**
 * The text that a command gave, as an editor's input that exists only in memory.
 *
 * @param source the URI of the IR
 * @param command the command line that gives the same text, or nothing
 */
record Output(String source, String name, String command, String text)
    implements IStorageEditorInput, IEncodedStorage {
  boolean replaces(IEditorInput input) {
    return input instanceof Output earlier
        && earlier.source.equals(source)
        && earlier.name.equals(name);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public String getToolTipText() {
    return command.isEmpty() ? name : command;
  }

  @Override
  public IStorage getStorage() {
    return this;
  }

  @Override
  public InputStream getContents() {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  @Override
  public String getCharset() {
    return UTF_8.name();
  }

  @Override
  public boolean isReadOnly() {
    return true;
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public @Nullable IPath getFullPath() {
    return null;
  }

  @Override
  public @Nullable ImageDescriptor getImageDescriptor() {
    return null;
  }

  @Override
  public @Nullable IPersistableElement getPersistable() {
    return null;
  }

  @Override
  public <T> @Nullable T getAdapter(Class<T> type) {
    return null;
  }
}
