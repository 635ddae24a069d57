package dev.irlens.passes.tool;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * A temporary directory. Its name tells whose it is, so that those of a killed server can be
 * cleared.
 */
public final class Scratch implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile("irlens-(\\d{1,10})-\\d+");

  /** A folder that never was there is a mistake in TMPDIR, and is not made. */
  private static volatile boolean rootExisted;

  private final Path path = create();

  private static Path create() {
    try {
      if (rootExisted && !Files.exists(root())) {
        Files.createDirectories(root());
      }
      var made = Files.createTempDirectory(root(), "irlens-" + ProcessHandle.current().pid() + "-");
      rootExisted = true;
      return made;
    } catch (IOException e) {
      throw new ToolException(
          "LLVM cannot run, as the temporary folder "
              + root()
              + " cannot be written. Set TMPDIR to one that can",
          e);
    }
  }

  public Path path() {
    return path;
  }

  public Path write(String name, byte[] content) {
    try {
      if (!Files.exists(path)) {
        // Something has cleared the temporary folder. Only the user may read a new one.
        Files.move(create(), path);
      }
      return Files.write(path.resolve(name), content);
    } catch (IOException e) {
      throw new ToolException("Cannot write to the temporary folder " + root(), e);
    }
  }

  @Override
  public void close() {
    delete(path);
  }

  /** Throws if a file could not be used for want of space or descriptors. */
  public static void blameMachineFor(IOException failure) {
    if (Trouble.isShortage(String.valueOf(failure.getMessage()))) {
      throw new ToolException("Cannot write to the temporary folder " + root(), failure);
    }
  }

  /** The temporary directory that a folder lies in. */
  static Path around(Path folder) {
    var inside = root().relativize(folder.normalize()).getName(0);
    if (!NAME.matcher(inside.toString()).matches()) {
      throw new IllegalArgumentException(folder + " is not temporary");
    }
    return root().resolve(inside);
  }

  /** Deletes the directories of this process, and of those that have ended. */
  static void sweep(boolean own) {
    try (var entries = Files.newDirectoryStream(root(), "irlens-*")) {
      for (var entry : entries) {
        var name = NAME.matcher(entry.getFileName().toString());
        long owner = name.matches() ? Long.parseLong(name.group(1)) : -1;
        if (own
            ? owner == ProcessHandle.current().pid()
            : owner >= 0 && ProcessHandle.of(owner).isEmpty()) {
          delete(entry);
        }
      }
    } catch (IOException e) {
      // Without a temporary folder there is nothing to clear, and the first tool reports it.
    }
  }

  public static void delete(Path path) {
    try {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      // It is gone already, or another user's; a later sweep gets what is left.
    }
  }

  private static Path root() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath().normalize();
  }
}
