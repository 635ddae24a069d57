package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Lexer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Barriers and cross-lane operations that passes do not know for what they are. */
final class MissingConvergent {
  private static final String RISK =
      " Passes may then copy or move the call into branches that threads take apart, where it hangs"
          + " or sees only some of them.";

  private final ModuleFacts module;

  /** For each function that has such an operation itself, the first. */
  private final Map<Name, Operation> operations = new LinkedHashMap<>();

  /** For each function, the calls of it that have not been marked convergent. */
  private final Map<Name, List<Call>> plainCalls = new HashMap<>();

  private record Operation(String what, Span span) {}

  private record Call(Name caller, Span span) {}

  MissingConvergent(ModuleFacts module) {
    this.module = module;
  }

  /** Checks the inline assembly of a function, and notes what {@link #wrappers} needs. */
  Check in(Subject function) {
    return inst -> inst.opcode().isCall() ? on(inst, function) : null;
  }

  private @Nullable Diagnostic on(Inst call, Subject function) {
    var own = function.own.name();
    var callee = call.syntax().callee();
    if (LaneOperations.isIntrinsic(callee)) {
      operations.putIfAbsent(own, new Operation(String.valueOf(callee), function.span(call)));
    } else if (callee != null && !callee.isIntrinsic()) {
      var header = module.function(callee);
      if (header != null && header.header.hasBody() && !module.has(call.syntax(), "convergent")) {
        plainCalls
            .computeIfAbsent(callee, none -> new ArrayList<>())
            .add(new Call(own, function.span(call)));
      }
    }
    var mnemonic = callee == null ? LaneOperations.inAssembly(call, function) : null;
    if (mnemonic == null) {
      return null;
    }
    operations.putIfAbsent(own, new Operation(mnemonic, function.span(call)));
    if (module.has(call.syntax(), "convergent")) {
      return null;
    }
    var edit = Edit.insert(afterArguments(call, function), " convergent");
    return function
        .warning(
            Code.CONVERGENCE,
            call,
            "This assembly has " + mnemonic + ", but the call is not marked convergent." + RISK)
        .withFix(new Fix.Reword("Mark the call convergent", function.edited(call, List.of(edit))));
  }

  private static int afterArguments(Inst call, Subject function) {
    int start = call.operand(0).end();
    int depth = 0;
    for (var token :
        Lexer.tokens(function.text(call, new Span(start, call.syntax().span().end())))) {
      depth += token.nesting();
      if (depth == 0) {
        return start + token.end();
      }
    }
    throw new IllegalStateException("A call that has parsed has its arguments.");
  }

  /** The functions that lead to such an operation, and are called like any other. */
  List<Diagnostic> wrappers() {
    var found = new ArrayList<Diagnostic>();
    var pending = new ArrayDeque<>(operations.keySet());
    while (!pending.isEmpty()) {
      var name = pending.pop();
      var operation = requireNonNull(operations.get(name));
      var calls = plainCalls.getOrDefault(name, List.of());
      for (var call : calls) {
        if (operations.putIfAbsent(call.caller, new Operation(operation.what, call.span)) == null) {
          pending.add(call.caller);
        }
      }
      if (!calls.isEmpty()) {
        found.add(
            Diagnostic.of(
                    Code.CONVERGENCE,
                    Severity.WARNING,
                    requireNonNull(module.function(name)).nameSpan(),
                    name + " leads to " + operation.what + ", but is not marked convergent." + RISK)
                .withRelated(operation.span, "This leads to " + operation.what)
                .withRelated(calls.get(0).span, "A call that passes may copy")
                .withFix(new Fix.SetAttribute("convergent", null)));
      }
    }
    return found;
  }
}
