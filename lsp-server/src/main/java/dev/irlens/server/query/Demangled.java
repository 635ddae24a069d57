package dev.irlens.server.query;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.Toolchain;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A C++ or Rust name as its source has it. */
public record Demangled(Toolchain toolchain, Name name) implements Query<Optional<String>> {
  private static final String TOOL = "llvm-cxxfilt";
  private static final Duration LIMIT = Duration.ofSeconds(2);

  /** Whether there is anything to ask. */
  public boolean isPossible() {
    return name.plain().matches("_[ZR][\\w.$]{1,10000}") && toolchain.has(TOOL);
  }

  @Override
  public Optional<String> answer(Queries queries) {
    var text = queries.llvm(toolchain, LIMIT).ask(TOOL, List.of(name.plain())).text().strip();
    return text.isEmpty() || text.equals(name.plain()) ? Optional.empty() : Optional.of(text);
  }

  @Override
  public List<Path> files() {
    return List.of();
  }
}
