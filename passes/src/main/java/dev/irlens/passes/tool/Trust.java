package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether the user vouches for the files being edited.
 *
 * @param workspace the folders that came with them
 */
public record Trust(boolean granted, List<Path> workspace) {
  /** Whether a program may run. One that came with the files is their author's choice. */
  public boolean mayRun(Path program) {
    return granted
        || workspace.stream()
            .noneMatch(
                folder ->
                    real(program).startsWith(real(folder))
                        || program.toAbsolutePath().normalize().startsWith(folder));
  }

  /**
   * What came with a file: its checkout, or else its folder. The home folder also holds the user's
   * own tools.
   */
  public static List<Path> workspaceOf(@Nullable Path file) {
    var folder =
        file == null
            ? Path.of("").toAbsolutePath()
            : requireNonNull(file.toAbsolutePath().normalize().getParent());
    var home = Path.of(System.getProperty("user.home"));
    return Stream.concat(
            Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(each -> Files.exists(each.resolve(".git"))),
            Stream.of(folder))
        .filter(each -> !home.startsWith(each))
        .limit(1)
        .toList();
  }

  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }
}
