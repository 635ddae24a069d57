package dev.irlens.server.features;

import dev.irlens.model.diagnostic.SourceLine;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a path from debug information into a link, without asking the file system about it. */
public final class SourceLinks {
  private static final Pattern ON_SHARE = Pattern.compile("(?s)//([^/]+)/.*");

  private SourceLinks() {}

  /**
   * The URI of a source file.
   *
   * @param module the file that a relative path counts from, if the module is saved
   */
  public static Optional<String> uri(SourceLine place, @Nullable Path module) {
    var parent = module == null ? null : module.toAbsolutePath().getParent();
    var folder = parent == null ? "" : parent.toString().replace('\\', '/');
    var path = place.file().replace('\\', '/');
    if (!path.matches("(?s)(/|[A-Za-z]:).*")) {
      if (parent == null) {
        return Optional.empty();
      }
      path = folder + "/" + path;
    }
    // A link leads to no other machine than the one that the module is on.
    var host = hostOf(path).equalsIgnoreCase(hostOf(folder)) ? hostOf(folder) : "";
    var onHost = "/" + path.replaceFirst("^/+", "").substring(host.length()).replaceFirst("^/", "");
    try {
      var escaped = new URI(null, null, onHost, null).normalize().toASCIIString();
      return Optional.of("file://" + host + escaped.replace("(", "%28").replace(")", "%29"));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  private static String hostOf(String path) {
    var share = ON_SHARE.matcher(path);
    return share.matches() ? share.group(1) : "";
  }
}
