package dev.irlens.codegen.spill;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.dead.DeadCode;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Says why an alloca stays in a GPU's slow memory. */
final class StackMemory {
  private static final int MOST_CAUSES = 4;

  private StackMemory() {}

  static Optional<Diagnostic> explain(
      Snapshot snapshot, Site site, String name, long size, Resources resources) {
    return site.inst(snapshot)
        .filter(inst -> inst.opcode() == Opcode.ALLOCA)
        .map(
            alloca -> {
              int start = snapshot.function(site.function()).orElseThrow().start();
              var causes =
                  causes(alloca).stream()
                      .limit(MOST_CAUSES)
                      .map(
                          cause ->
                              new Diagnostic.Related(cause.message(), cause.span().shift(start)))
                      .toList();
              var memory =
                  resources.figures().containsKey(Figure.LOCAL_BYTES)
                      ? "local memory per thread"
                      : "scratch per lane";
              var why = causes.isEmpty() ? "" : " " + causes.get(0).message().replace(" here", "");
              return Diagnostic.of(
                      Code.STACK_MEMORY,
                      Severity.WARNING,
                      alloca.span().shift(start),
                      SourceNames.capitalised(name)
                          + " takes "
                          + size
                          + " bytes of "
                          + memory
                          + " on "
                          + resources.label()
                          + ", and not registers."
                          + why)
                  .withRelated(causes);
            });
  }

  private static List<Diagnostic.Related> causes(Inst alloca) {
    var causes = new ArrayList<Diagnostic.Related>();
    var pending = new ArrayDeque<>(List.of(alloca));
    var seen = new HashSet<Inst>();
    while (!pending.isEmpty()) {
      for (var use : requireNonNull(pending.pop().result()).uses()) {
        var user = use.user();
        if (user == null || !use.isReal() || !seen.add(user)) {
          continue;
        } else if (DeadCode.isAddress(user, use.operand())) {
          pending.add(user);
        }
        cause(user, use.operand())
            .ifPresent(cause -> causes.add(new Diagnostic.Related(cause, user.span())));
      }
    }
    return causes;
  }

  private static Optional<String> cause(Inst user, int operand) {
    var callee = user.syntax().callee();
    return Optional.ofNullable(
        switch (user.opcode()) {
          case GETELEMENTPTR ->
              user.syntax().operands().stream().skip(1).anyMatch(index -> index.local() != null)
                  ? "It is indexed by a run-time value here."
                  : null;
          case LOAD, STORE ->
              user.opcode() == Opcode.STORE && operand == 0
                  ? "Its address is stored here."
                  : user.syntax().flags().contains("volatile")
                      ? "It is accessed as volatile here."
                      : null;
          case CALL, INVOKE ->
              callee != null && callee.isIntrinsic()
                  ? null
                  : "Its address is passed to a call here.";
          case PTRTOINT -> "Its address becomes an integer here.";
          case PHI, SELECT -> "Its address is chosen at run time here.";
          default -> null;
        });
  }
}
