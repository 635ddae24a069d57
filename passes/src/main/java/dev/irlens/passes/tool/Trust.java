package dev.irlens.passes.tool;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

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

  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }
}
