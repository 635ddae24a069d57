package dev.irlens.passes.log;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the tests of a log in the user's folders. A log cannot name a file outside of them. */
public record LocalTests(List<Path> folders) {
  private static final int DEEPEST = 40;

  public Optional<Path> find(LoggedFailure failure) {
    var test = failure.test();
    if (test == null) {
      return Optional.empty();
    }
    var candidates = new LinkedHashSet<String>();
    var built = requireNonNullElse(failure.builtAs(), test);
    // Each end of the builder's path that holds the test's, the longest first.
    for (int slash = built.indexOf('/');
        slash >= 0 && built.length() - slash > test.length() && candidates.size() < DEEPEST;
        slash = built.indexOf('/', slash + 1)) {
      candidates.add(built.substring(slash + 1));
    }
    var project = requireNonNullElse(failure.suite(), "llvm").toLowerCase(Locale.ROOT);
    candidates.addAll(List.of(project + "/test/" + test, "test/" + test, test));
    return candidates.stream()
        .flatMap(
            candidate -> folders.stream().flatMap(folder -> within(folder, candidate).stream()))
        .findFirst();
  }

  private static Optional<Path> within(Path folder, String candidate) {
    try {
      var root = folder.toAbsolutePath().normalize();
      var file = root.resolve(candidate).normalize();
      boolean inside =
          file.startsWith(root)
              && Files.isRegularFile(file)
              && file.toRealPath().startsWith(root.toRealPath());
      return inside ? Optional.of(file) : Optional.empty();
    } catch (IOException | InvalidPathException e) {
      return Optional.empty();
    }
  }
}
