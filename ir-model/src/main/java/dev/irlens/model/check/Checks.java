package dev.irlens.model.check;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Chunk;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs all checks on a snapshot, reusing what was found in the sections that an edit left alone.
 */
public final class Checks {
  private static final List<FunctionCheck> IN_FUNCTIONS =
      List.of(new LocalNames(), new OperandTypes(), new ControlFlow(), new Dominance());

  private static final Memo<List<Diagnostic>> OWN =
      new Memo<>(Memo.Basis.TYPES, (section, snapshot) -> check(section, new Types(snapshot)));

  private Checks() {}

  public static List<Diagnostic> run(Snapshot snapshot) {
    var found = new ArrayList<Diagnostic>();
    snapshot.forEachFound(
        OWN, (part, own) -> own.forEach(each -> found.add(each.shift(part.start()))));
    ModuleNames.check(snapshot, found::add);
    found.sort(Diagnostic.IN_TEXT_ORDER);
    return found;
  }

  private static Optional<List<Diagnostic>> check(Section section, Types types) {
    var found = new ArrayList<Diagnostic>();
    section.forEachStatement(
        Chunk::isBroken,
        (statement, base) -> {
          if (statement instanceof Statement.Broken broken) {
            found.add(broken.error().shift(base));
          }
        });
    if (section.isFunction()) {
      var function = new FunctionCheck.Subject(section, Body.of(section), types);
      IN_FUNCTIONS.forEach(check -> check.check(function, found::add));
    }
    return found.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(found));
  }
}
