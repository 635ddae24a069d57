package dev.irlens.eclipse.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Map;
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
 * @param outdated why the text is no longer that of the IR, or nothing
 */
public record Output(
    String source, String name, String language, String command, String text, String outdated)
    implements IStorageEditorInput, IEncodedStorage {
  private static final Map<String, String> ENDINGS =
      Map.of(
          "llvm", ".ll", "mir", ".mir", "ptx", ".ptx", "gcn", ".s", "asm", ".s", "sass", ".sass",
          "diff", ".diff");

  /** Takes the result of one of the server's commands. */
  public static Output of(String source, String stem, Object result) {
    var fields = (JsonObject) new Gson().toJsonTree(result);
    var language = field(fields, "language");
    var name = stem + ENDINGS.getOrDefault(language, ".txt");
    return new Output(source, name, language, field(fields, "command"), field(fields, "text"), "");
  }

  private static String field(JsonObject result, String name) {
    return result.get(name) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  Output renewedBy(Object result) {
    var next = of(source, "", result);
    return new Output(source, name, language, next.command, next.text, "");
  }

  Output outdatedAs(String reason) {
    return new Output(source, name, language, command, text, reason);
  }

  boolean replaces(IEditorInput input) {
    return input instanceof Output earlier
        && earlier.source.equals(source)
        && earlier.name.equals(name);
  }

  @Override
  public String getName() {
    return outdated.isEmpty() ? name : "(outdated) " + name;
  }

  @Override
  public String getToolTipText() {
    if (!outdated.isEmpty()) {
      return outdated;
    }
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
