package dev.irlens.server.lsp;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.query.Base;
import dev.irlens.server.query.Queries;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The base of a comparison, as Gson fills it. What it leaves out is as for the document. */
final class BaseArgument {
  @Nullable String llvm;
  @Nullable String passes;
  @Nullable String target;
  @Nullable List<String> optFlags;
  @Nullable List<String> llcFlags;

  /** A file with the base's text. That of the document itself gives its saved text. */
  @Nullable String uri;

  @Nullable String revision;

  Base read(Queries queries) {
    if (Stream.of(optFlags, llcFlags)
        .anyMatch(flags -> flags != null && flags.stream().anyMatch(Objects::isNull))) {
      throw new SettingsException("The flags of a base are strings.");
    }
    var settings =
        Base.settings(llvm, passes, target == null ? null : List.of(target), optFlags, llcFlags);
    if (revision != null) {
      return new Base(settings, inRevision(queries, revision), revision);
    } else if (uri == null) {
      return new Base(settings, null, "");
    }
    var file = Convert.file(uri);
    if (file == null) {
      throw new SettingsException("A base has to be a saved file, which " + uri + " is not.");
    }
    var title =
        file.equals(queries.request().file())
            ? "the saved text"
            : String.valueOf(file.getFileName());
    try {
      return new Base(settings, Base.read(queries, Files.readAllBytes(file)), title);
    } catch (IOException e) {
      throw new ToolException("Cannot read the base", e);
    }
  }

  private static Snapshot inRevision(Queries queries, String revision) {
    if (!queries.request().trust().granted()) {
      throw new SettingsException(
          "git runs only in a trusted workspace, as a repository can make it run other programs.");
    }
    return Base.inRevision(queries, revision)
        .orElseThrow(() -> new ToolException(revision + " has no such file."));
  }
}
