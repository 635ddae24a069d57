package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Where programs are looked for. */
public final class SearchPath {
  private static final String ENDING = File.separatorChar == '\\' ? ".exe" : "";

  private SearchPath() {}

  /** The folders on {@code PATH}. Relative ones would lead into whatever is being edited. */
  public static List<Path> folders() {
    return Arrays.stream(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
        .map(File::new)
        .filter(folder -> folder.isAbsolute() && folder.isDirectory())
        .map(File::toPath)
        .distinct()
        .toList();
  }

  public static Optional<Path> program(Path folder, String name) {
    return Optional.of(folder.resolve(name + ENDING)).filter(Files::isRegularFile);
  }

  /** The entries of a folder in order, and none if it cannot be read. */
  static List<Path> list(Path folder) {
    return list(folder, any -> true);
  }

  /** Those with some names. A glob would take several times as long over {@code /usr/bin}. */
  static List<Path> list(Path folder, Predicate<String> wanted) {
    var paths = new ArrayList<Path>();
    try (var entries = Files.newDirectoryStream(folder)) {
      for (var entry : entries) {
        if (wanted.test(entry.getFileName().toString())) {
          paths.add(entry);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      return List.of();
    }
    paths.sort(null);
    return paths;
  }

  /** A program of the operating system, wherever {@code PATH} may lead. */
  static Optional<Path> system(String name) {
    return program(Path.of("/usr/bin"), name);
  }
}
