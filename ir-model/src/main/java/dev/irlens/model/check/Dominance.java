package dev.irlens.model.check;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Dominators;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import java.util.function.Consumer;

/** Every path to a use must pass the definition. */
final class Dominance implements FunctionCheck {
  @Override
  public void check(Subject function, Consumer<Diagnostic> report) {
    var body = function.body();
    if (!ControlFlow.hasAllEdges(body)) {
      return;
    }
    var repeated = body.repeated();
    for (var definition : body.instructions()) {
      var value = definition.result();
      if (value != null && !repeated.contains(value.name())) {
        for (var use : value.uses()) {
          var user = use.user();
          if (user != null
              && use.isReal()
              && !reaches(body.dominators(), definition, user, use.operand())) {
            report.accept(
                Diagnostic.error(Code.SSA, use.span(), message(value, definition, user))
                    .withRelated(value.span(), "Defined here."));
          }
        }
      }
    }
  }

  private static boolean reaches(Dominators dominators, Inst definition, Inst user, int operand) {
    if (user.opcode() != Opcode.PHI) {
      return dominators.isAvailable(definition, user.block(), user.index());
    }
    var from = ControlFlow.blockAt(user, operand + 1);
    if (from == null || !from.branchesTo(user.block())) {
      return true;
    }
    return (definition.opcode() == Opcode.INVOKE
            && from.equals(definition.block())
            && from.successors().get(0).equals(user.block()))
        || dominators.isAvailable(definition, from, Integer.MAX_VALUE);
  }

  private static String message(Local value, Inst definition, Inst user) {
    if (user.opcode() != Opcode.PHI && definition.block().equals(user.block())) {
      return value
          + (definition.equals(user)
              ? " uses itself, which only a phi may."
              : " is used before it is defined.");
    }
    return definition.opcode() == Opcode.INVOKE
        ? value
            + " does not dominate this use: it exists only where its invoke has returned normally."
        : value
            + " does not dominate this use: a path gets here without passing its definition in "
            + definition.block()
            + ".";
  }
}
