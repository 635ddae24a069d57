package dev.irlens.codegen.spill;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.dead.DeadCode;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Says why an alloca, or the copy of a parameter, stays in a GPU's slow memory. */
final class StackMemory {
  private static final int MOST_CAUSES = 4;

  private StackMemory() {}

  static Optional<Diagnostic> explain(
      Snapshot snapshot, Site site, String name, long size, Resources resources) {
    var part = snapshot.function(site.function()).orElseThrow();
    var value = site.value() == null ? null : Body.of(part).local(site.value());
    var inst = value == null ? null : value.inst();
    if (value == null || (inst != null && inst.opcode() != Opcode.ALLOCA)) {
      return Optional.empty();
    }
    var causes =
        causes(value).stream()
            .limit(MOST_CAUSES)
            .map(cause -> new Diagnostic.Related(cause.message(), cause.span().shift(part.start())))
            .toList();
    var memory =
        resources.figures().containsKey(Figure.LOCAL_BYTES)
            ? "local memory per thread"
            : "scratch per lane";
    var what =
        inst == null
            ? AddressUses.COPIED + "%d bytes of %s on %s."
            : " takes %d bytes of %s on %s, and not registers.";
    var why = causes.isEmpty() ? "" : " " + causes.get(0).message().replace(" here", "");
    var message =
        SourceNames.capitalised(name) + what.formatted(size, memory, resources.label()) + why;
    var place = (inst == null ? value.span() : inst.span()).shift(part.start());
    return Optional.of(
        Diagnostic.of(Code.STACK_MEMORY, Severity.WARNING, place, message).withRelated(causes));
  }

  private static List<Diagnostic.Related> causes(Local address) {
    // A parameter can be indexed where it is, but not written.
    boolean parameter = address.kind() == Local.Kind.PARAMETER;
    var causes = new ArrayList<Diagnostic.Related>();
    var pending = new ArrayDeque<>(List.of(address));
    var seen = new HashSet<Inst>();
    while (!pending.isEmpty()) {
      for (var use : pending.pop().uses()) {
        var user = use.user();
        if (user == null || !use.isReal() || !seen.add(user)) {
          continue;
        } else if (DeadCode.isAddress(user, use.operand())) {
          pending.add(requireNonNull(user.result()));
        }
        (parameter ? causeOfCopy(user, use.operand()) : cause(user, use.operand()))
            .ifPresent(cause -> causes.add(new Diagnostic.Related(cause, user.span())));
      }
    }
    return causes;
  }

  private static Optional<String> causeOfCopy(Inst user, int operand) {
    if (AddressUses.writes(user, operand)) {
      return Optional.of("It is written here.");
    }
    return user.opcode() == Opcode.GETELEMENTPTR ? Optional.empty() : cause(user, operand);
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
