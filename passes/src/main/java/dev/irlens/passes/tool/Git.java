package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads earlier versions of a file. */
public record Git(Processes processes, Cancellation cancellation) {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** None if the revision lacks the file. Throws a {@link ToolException} if it is no revision. */
  public Optional<byte[]> fileAt(Path file, String revision) {
    var folder = requireNonNull(file.toAbsolutePath().getParent());
    var tree = run(folder, "rev-parse", "--verify", "--end-of-options", revision + "^{tree}");
    if (!tree.succeeded()) {
      var reason = tree.errors().lines().findFirst().orElse("").replaceFirst("^fatal: ", "");
      throw new ToolException(
          "git finds no revision " + revision + " for " + file.getFileName() + ": " + reason);
    }
    // Unlike show, cat-file runs none of the filters that a repository can name.
    var content = run(folder, "cat-file", "blob", tree.text().strip() + ":./" + file.getFileName());
    return content.succeeded() ? Optional.of(content.output()) : Optional.empty();
  }

  private Outcome run(Path folder, String... arguments) {
    var git =
        SearchPath.folders().stream()
            .flatMap(each -> SearchPath.program(each, "git").stream())
            .findFirst()
            .orElseThrow(() -> new ToolException("There is no git on PATH."));
    var command = new ArrayList<>(List.of(git.toString(), "-C", folder.toString()));
    command.addAll(List.of(arguments));
    return processes.run(Launch.of(command, LIMIT), new byte[0], cancellation);
  }
}
