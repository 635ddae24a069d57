package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * What a test needs besides the JDK. Without it the test is skipped, or fails where tools are
 * required.
 */
final class Needs {
  private Needs() {}

  static Optional<Path> find(String name) {
    return Stream.concat(
            Arrays.stream(System.getenv("PATH").split(File.pathSeparator)),
            Stream.of("/usr/lib/llvm-22/bin"))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  static Path tool(String name) {
    return present(find(name).orElse(Path.of("/missing", name)), name + " is not installed");
  }

  static Path file(String path) {
    return present(Path.of(path), path + " is not installed");
  }

  static Path corpus() {
    return present(
        Run.ROOT.resolve("../shared/corpus").normalize(), "there is no corpus beside the checkout");
  }

  private static Path present(Path path, String reason) {
    if (Boolean.getBoolean("irlens.requireTools")) {
      assertThat(path).as(reason).exists();
    }
    Assumptions.assumeTrue(Files.exists(path), reason);
    return path;
  }
}
