package dev.irlens.passes.fragment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.irlens.model.check.Checks;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Completes the header of a cut function: what is used and not defined becomes a parameter. */
final class Parameters {
  static final Set<Opcode> PADS = Set.of(Opcode.CATCHSWITCH, Opcode.CATCHPAD, Opcode.CLEANUPPAD);
  static final Set<Opcode> FUNCLETS = Sets.union(PADS, Set.of(Opcode.CATCHRET, Opcode.CLEANUPRET));
  private static final Set<Opcode> UNWINDING =
      Set.of(Opcode.INVOKE, Opcode.LANDINGPAD, Opcode.RESUME);

  private final Draft draft;
  private final Part function;
  private final Body body;
  private final Map<Name, Type> added = new LinkedHashMap<>();

  private Parameters(Draft draft, Part function, Body body) {
    this.draft = draft;
    this.function = function;
    this.body = body;
  }

  static void add(Draft draft) {
    var unreached =
        Checks.run(draft.snapshot()).stream()
            .filter(each -> each.code() == Code.SSA)
            .map(Diagnostic::span)
            .collect(toSet());
    draft.editCutFunctions(
        (function, body) -> {
          var parameters = new Parameters(draft, function, body);
          parameters.addUndefined();
          parameters.addUnreached(unreached);
          parameters.write();
        });
  }

  private void addUndefined() {
    var uses = Edges.unresolved(body);
    for (var use : uses) {
      if (use.isReal()) {
        supply(use, use.ref().name());
      }
    }
    for (var use : uses) {
      if (!use.isReal() && !added.containsKey(use.ref().name())) {
        draft.replace(use.span().shift(function.start()), "poison");
        draft.assumptions.add("Wrote poison for values that only metadata names", use.ref().name());
      }
    }
  }

  /** The way from a definition to its use may lead through blocks that are missing. */
  private void addUnreached(Set<Span> errors) {
    for (var local : body.locals()) {
      Name earlier = null;
      for (var use : local.uses()) {
        var span = use.span().shift(function.start());
        if (local.kind() == Local.Kind.VALUE && use.isReal() && errors.contains(span)) {
          earlier =
              earlier == null ? draft.fresh(function, local.name().plain() + ".earlier") : earlier;
          supply(use, earlier);
          draft.replace(span, earlier.toString());
          draft.assumptions.add(
              "Took values for new ones where their definitions are not on the way", local);
        }
      }
    }
  }

  /** A parameter cannot be a token, or have a lifetime. */
  private void supply(Local.Use use, Name name) {
    var user = requireNonNull(use.user());
    if (user.syntax().calls("llvm.lifetime") && user.opcode() == Opcode.CALL) {
      draft.delete(user.span().shift(function.start()));
      draft.assumptions.add(
          "Dropped the lifetime markers of allocas that are not there", use.ref().name());
      return;
    }
    var type = Edges.typeOf(use);
    if (type == null) {
      type = user.opcode().isCall() ? Type.Pointer.PLAIN : Type.Simple.TOKEN;
    }
    if (type.equals(Type.Simple.TOKEN)) {
      draft.replace(use.span().shift(function.start()), "none");
      draft.assumptions.add("Wrote none for tokens that are not defined", use.ref().name());
    } else if (added.putIfAbsent(name, type) == null) {
      draft.assumptions.add("Made parameters of values that are not defined", name);
    }
  }

  private void write() {
    var header = requireNonNull(body.signature());
    var list = new StringJoiner(", ");
    added.forEach((name, type) -> list.add(type + " " + name));
    if (draft.isMade(function)) {
      if (Intrinsics.calls(body, "llvm.va_start")) {
        list.add("...");
      }
      var collector =
          Intrinsics.calls(body, "llvm.experimental.gc") ? "gc \"statepoint-example\" " : "";
      var text =
          "define %s %s(%s) %s{"
              .formatted(
                  Edges.result(body),
                  function.name(),
                  list,
                  Intrinsics.demanded(body) + collector + personality());
      draft.replace(header.span().shift(function.start()), text);
      return;
    }
    var own = header.parameters();
    if (!added.isEmpty() && own.isEmpty()) {
      draft.insert(
          function.start() + header.parameterList().start() + 1,
          list + (header.type().variadic() ? ", " : ""));
    } else if (!added.isEmpty()) {
      draft.insert(function.start() + own.get(own.size() - 1).span().end(), ", " + list);
    }
  }

  private String personality() {
    var opcodes = body.instructions().stream().map(Inst::opcode).collect(toSet());
    if (!Collections.disjoint(opcodes, FUNCLETS)) {
      return "personality ptr @__CxxFrameHandler3 ";
    }
    return Collections.disjoint(opcodes, UNWINDING) ? "" : "personality ptr @__gxx_personality_v0 ";
  }
}
