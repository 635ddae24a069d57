package dev.irlens.passes.hazard;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls that pass null to a function which goes through it before it could test it. */
record NullArguments(Subject function) implements Check {
  @Override
  public @Nullable Diagnostic on(Inst call) {
    for (int i = 1; call.opcode().isCall() && i <= call.syntax().arguments(); i++) {
      var callee = function.isInvalidNull(call.operand(i)) ? definitionOf(call) : null;
      if (callee == null
          || i > callee.own.header.parameters().size()
          || !callee.isInvalidNull(call.operand(i))) {
        continue;
      }
      var parameter = callee.body.locals().get(i - 1);
      var access = firstAccess(callee, parameter);
      if (access != null) {
        return function
            .undefined(
                call,
                "Argument %d is null, but %s goes through %s without a test. That is undefined, so the optimiser may delete all code that leads here."
                    .formatted(i, callee.own.name(), parameter))
            .withRelated(callee.span(access), "The " + access.opcode());
      }
    }
    return null;
  }

  private @Nullable Subject definitionOf(Inst call) {
    var callee = function.module.function(call.syntax().callee());
    if (callee == null || Stream.of("weak", "linkonce").anyMatch(callee::hasPrefix)) {
      return null;
    }
    var part = function.module.snapshot.function(callee.name()).orElse(null);
    return part == null ? null : new Subject(function.module, part);
  }

  /** In the entry block, before any call that may not come back. */
  private static @Nullable Inst firstAccess(Subject callee, Local parameter) {
    for (var inst : callee.body.blocks().get(0).instructions()) {
      for (var access : Access.of(inst, callee.module)) {
        var address = Address.of(inst, access.operand(), callee.module);
        var load = address.definition();
        var store = load == null ? null : Variables.storeRead(load);
        var base = store == null ? address.local() : store.local(0);
        if (parameter.equals(base) && address.staysAtItsBase() && !Access.isVolatile(inst)) {
          return inst;
        }
      }
      if (Promises.mayNotReturn(inst)) {
        break;
      }
    }
    return null;
  }
}
