package dev.irlens.server.query;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.checks.Update;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * New checks with which FileCheck has passed.
 *
 * @param function none for the whole file
 */
public record UpdatedChecks(TestRun test, @Nullable Name function) implements Query<Update> {
  /** The functions that have no checks and can be given some. */
  public record Missing(TestRun test) implements Query<Set<Name>> {
    @Override
    public Set<Name> answer(Queries queries) {
      return test.updater(queries).checkable();
    }

    @Override
    public List<Path> files() {
      return test.files();
    }
  }

  @Override
  public Update answer(Queries queries) {
    var updater = test.updater(queries);
    return function == null ? updater.ofFile() : updater.of(function);
  }

  @Override
  public List<Path> files() {
    return test.files();
  }

  @Override
  public int weight(Update update) {
    return update.edits().stream().mapToInt(edit -> edit.text().length() + 64).sum();
  }
}
