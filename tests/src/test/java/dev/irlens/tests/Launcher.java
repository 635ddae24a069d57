package dev.irlens.tests;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Starts the packaged irlens with an archive of its classes. That takes a third off each of the
 * hundreds of starts that the tests make.
 */
final class Launcher {
  private static final Supplier<Path> CLASSES = Suppliers.memoize(Launcher::archiveClasses);

  private Launcher() {}

  static ProcessBuilder irlens(Object... arguments) {
    return withOption("-XX:SharedArchiveFile=" + CLASSES.get(), arguments);
  }

  private static ProcessBuilder withOption(String javaOption, Object... arguments) {
    var command = new ProcessBuilder(Run.words(Run.DIST.resolve("bin/irlens"), arguments));
    command.environment().put("IRLENS_JAVA_OPTS", javaOption);
    // What one test has compiled is not to answer for another.
    command.environment().put("XDG_CACHE_HOME", "/dev/null");
    return command;
  }

  private static Path archiveClasses() {
    try {
      var archive = Files.createTempFile("irlens-classes", ".jsa");
      archive.toFile().deleteOnExit();
      var example = Run.ROOT.resolve("examples/spill.ll");
      Run.of(
          withOption("-XX:ArchiveClassesAtExit=" + archive, "check", "--format=json", example), "");
      return archive;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
