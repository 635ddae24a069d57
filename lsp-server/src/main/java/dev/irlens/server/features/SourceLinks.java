package dev.irlens.server.features;

import dev.irlens.model.diagnostic.SourceLine;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a path from debug information into a link, without asking the file system about it. */
public final class SourceLinks {
  private SourceLinks() {}

  /**
   * The URI of a source file.
   *
   * @param module the file that a relative path counts from, if the module is saved
   */
  public static Optional<String> uri(SourceLine place, @Nullable Path module) {
    var path = place.file().replace('\\', '/');
    if (!path.matches("(?s)(/|[A-Za-z]:).*")) {
      var folder = module == null ? null : module.toAbsolutePath().getParent();
      if (folder == null) {
        return Optional.empty();
      }
      path = folder.toString().replace('\\', '/') + "/" + path;
    }
    try {
      // With one slash in front it is a local path, and never another machine's.
      var uri =
          new URI("file", "", "/" + path.replaceFirst("^/+", ""), null).normalize().toASCIIString();
      return Optional.of(
          uri.replaceFirst("^file:/+", "file:///").replace("(", "%28").replace(")", "%29"));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }
}
