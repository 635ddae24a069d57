package dev.irlens.server.settings;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where an editor's server keeps LLVM's answers. */
public final class CacheFolder {
  private static final String OFF = "off";

  private CacheFolder() {}

  /**
   * None if the setting turns the cache off. A workspace that could choose the folder could also
   * fill it, so that takes trust.
   */
  public static @Nullable Path of(String setting, boolean trusted) {
    if (setting.equals(OFF)) {
      return null;
    }
    var chosen = new File(setting);
    try {
      return (trusted && chosen.isAbsolute() ? chosen : usual()).toPath();
    } catch (InvalidPathException e) {
      throw new SettingsException("The setting cache is no folder: " + e.getReason() + ".");
    }
  }

  private static File usual() {
    for (var variable : new String[] {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
      var folder = System.getenv(variable);
      if (folder != null && new File(folder).isAbsolute()) {
        return new File(folder, "irlens");
      }
    }
    return new File(System.getProperty("user.home"), ".cache/irlens");
  }
}
