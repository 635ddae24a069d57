package dev.irlens.passes.dead;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reports the dead code of a snapshot, function by function. */
public final class DeadCodeCheck {
  private static final Memo<List<Diagnostic>> DEAD =
      Memo.of(
          section ->
              Optional.of(section)
                  .filter(Section::isFunction)
                  .map(function -> find(Body.of(function)))
                  .filter(found -> !found.isEmpty()));

  private DeadCodeCheck() {}

  public static List<Diagnostic> run(Snapshot snapshot) {
    var all = new ArrayList<Diagnostic>();
    snapshot.forEachFound(
        DEAD, (part, found) -> found.forEach(each -> all.add(each.shift(part.start()))));
    return all;
  }

  private static List<Diagnostic> find(Body body) {
    // Where a name is mistyped, its value only seems unused.
    if (!body.isIntact()
        || !body.isClosed()
        || !body.unresolved().isEmpty()
        || !body.repeated().isEmpty()) {
      return List.of();
    }
    var dead = new DeadCode(body);
    var found = new ArrayList<Diagnostic>();
    for (var each : dead.allocas()) {
      var what =
          switch (each.use()) {
            case NEVER -> " is never used.";
            case MARKED -> " is only named by lifetime markers.";
            case WRITTEN -> " is written but never read.";
          };
      var advice =
          each.described()
              ? " Only a debugger would miss it."
              : each.users().isEmpty()
                  ? " It can be deleted."
                  : " It can be deleted with its users.";
      found.add(
          Diagnostic.of(
              Code.DEAD_ALLOCA,
              each.described() ? Severity.HINT : Severity.WARNING,
              each.alloca().span(),
              each.alloca().result() + what + advice));
    }
    for (var inst : dead.instructions()) {
      var result = requireNonNull(inst.result());
      var what =
          result.uses().stream().anyMatch(Local.Use::isReal)
              ? " is used only by dead instructions."
              : " is never used, and computing it has no effect.";
      found.add(Diagnostic.of(Code.DEAD_INSTRUCTION, Severity.HINT, inst.span(), result + what));
    }
    return List.copyOf(found);
  }
}
