package dev.irlens.server.analysis;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.syntax.StatementParser;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Processes;
import dev.irlens.passes.tool.Toolchains;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all analyses of one process share: its child processes and the toolchains it has found. */
public final class Engine implements AutoCloseable {
  static final int LONG_TEXT = 1 << 20;

  private final Processes processes = new Processes();
  private final Toolchains toolchains = new Toolchains(processes, bundledFolder());

  public Processes processes() {
    return processes;
  }

  public Toolchains toolchains() {
    return toolchains;
  }

  /** Loads, on another thread, what the first analysis would otherwise wait for. */
  public void warmUp() {
    Processes.daemons("warm-up-%d").newThread(StatementParser::warmUp).start();
  }

  /** The findings of the model and of LLVM. */
  public record Checked(List<Diagnostic> model, Report report) {}

  /**
   * Runs all stages. For a long text LLVM starts while the model is still parsed, and is stopped if
   * that has errors.
   */
  public Checked check(Request request, Consumer<Stage> progress) {
    var early = new Cancellation();
    var snapshot = request.snapshot();
    var ahead =
        snapshot.text().length() < LONG_TEXT
            ? null
            : processes.aside(() -> new Analysis(this, request, early).whole(List.of(), progress));
    try {
      if (ahead == null || !request.last().includes(Stage.TRANSFORM)) {
        snapshot.parseAll();
      }
      var model = ModelStage.run(snapshot);
      if (ahead != null && !Diagnostic.anyError(model)) {
        return new Checked(model, ahead.get());
      }
      early.cancel();
      return new Checked(
          model, new Analysis(this, request, new Cancellation()).whole(model, progress));
    } finally {
      early.cancel();
    }
  }

  /** Maps on several threads. The number of processes is bounded elsewhere. */
  <T, U> List<U> each(List<T> items, Function<T, U> work) {
    return items.stream().map(item -> processes.aside(() -> work.apply(item))).toList().stream()
        .map(Supplier::get)
        .toList();
  }

  @Override
  public void close() {
    processes.close();
  }

  private static @Nullable Path bundledFolder() {
    return Optional.ofNullable(System.getProperty("irlens.bundled"))
        .map(Path::of)
        .filter(Files::isDirectory)
        .orElse(null);
  }
}
