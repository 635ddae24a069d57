package dev.irlens.passes.hazard;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Instructions that break what a marker or an attribute has promised the optimiser. */
final class Promises implements Check {
  private final Subject function;
  private final ModuleFacts module;
  private final @Nullable String writesNothing;

  Promises(Subject function) {
    this.function = function;
    module = function.module;
    writesNothing = function.own.promiseNotToWrite();
  }

  @Override
  public @Nullable Diagnostic on(Inst inst) {
    if (inst.opcode() == Opcode.RET) {
      return returned(inst);
    } else if (inst.opcode() == Opcode.BR) {
      return endless(inst);
    }
    // An assumption of poison is how rustc writes unreachable in the middle of a block.
    boolean checked = inst.opcode().isCall() && !inst.syntax().calls("llvm.assume");
    var found = checked ? arguments(inst) : null;
    return found != null ? found : written(inst);
  }

  private @Nullable Diagnostic arguments(Inst call) {
    var callee = module.function(call.syntax().callee());
    var flags = call.syntax().flags();
    boolean tail = flags.contains("tail") || flags.contains("musttail");
    for (int i = 1; i <= call.syntax().arguments(); i++) {
      var value = invalidValue(call, i);
      var alloca = tail ? Address.of(call, i, module).alloca() : null;
      if (value == null && alloca == null) {
        continue;
      }
      var attributes = new HashMap<>(callee == null ? Map.of() : callee.parameter(i - 1));
      attributes.putAll(function.attributes(call, i));
      var broken = value == null ? null : brokenBy(value, attributes::containsKey, call, i);
      if (broken != null) {
        return function.undefined(
            call,
            "Argument %d is %s, but is marked %s. That is undefined, so the optimiser may delete all code that leads here."
                .formatted(i, value, broken));
      } else if (alloca != null && mayTouch(call, callee, i - 1, attributes)) {
        return tailCall(call, alloca);
      }
    }
    return null;
  }

  private @Nullable String invalidValue(Inst inst, int operand) {
    return inst.operand(operand).kind() == Operand.Kind.NULL
        ? "null"
        : function.undefinedWord(inst, operand);
  }

  /** Without noundef, a null that is marked nonnull is only poison. */
  private @Nullable String brokenBy(String value, Predicate<String> has, Inst inst, int operand) {
    if (!value.equals("null")) {
      return has.test("noundef") ? "noundef" : null;
    } else if (has.test("nonnull") && has.test("noundef")) {
      return "nonnull and noundef";
    }
    return has.test("dereferenceable") && function.isInvalidNull(inst.operand(operand))
        ? "dereferenceable"
        : null;
  }

  private boolean mayTouch(
      Inst call, @Nullable Callee callee, int parameter, Map<String, String> attributes) {
    if (attributes.containsKey("byval")
        || attributes.containsKey("readnone")
        || attributes.containsKey("swifterror")) {
      return false;
    } else if (call.syntax().callee() != null && call.syntax().callee().isIntrinsic()) {
      return !Access.of(call, module).isEmpty();
    } else if (callee == null) {
      return true;
    }
    var promise = callee.promiseNotToWrite();
    if ("memory(none)".equals(promise) || "readnone".equals(promise)) {
      return false;
    }
    var part = module.snapshot.function(callee.name()).orElse(null);
    return part == null
        || parameter >= callee.header.parameters().size()
        || Body.of(part).locals().get(parameter).uses().stream().anyMatch(Local.Use::isReal);
  }

  private Diagnostic tailCall(Inst call, Inst alloca) {
    var marker = call.syntax().flags().get(0);
    var found =
        function
            .undefined(
                call,
                "%s promises that the callee does not touch this function's allocas, but the call passes %s. The optimiser may delete the stores to it, and the frame may be gone when the callee runs."
                    .formatted(marker, alloca.result()))
            .withRelated(function.span(alloca), "The alloca");
    var syntax = call.syntax();
    var head = function.text(call, new Span(syntax.span().start(), syntax.opcodeStart()));
    if (!marker.equals("tail") || !head.stripTrailing().endsWith("tail")) {
      return found;
    }
    var span = new Span(syntax.span().start() + head.lastIndexOf("tail"), syntax.opcodeStart());
    return found.withFix(
        new Fix.Reword("Remove tail", function.edited(call, List.of(Edit.delete(span)))));
  }

  private @Nullable Diagnostic returned(Inst ret) {
    var own = function.own;
    if (own.has("noreturn") && isReachedWithoutACall(ret.block())) {
      return function
          .undefined(
              ret,
              own.name()
                  + " is marked noreturn, but returns here. The optimiser deletes what follows each"
                  + " call of it.")
          .withRelated(own.nameSpan(), "Marked noreturn");
    } else if (ret.operandCount() == 0) {
      return null;
    }
    var value = invalidValue(ret, 0);
    var broken = value == null ? null : brokenBy(value, own::hasPrefix, ret, 0);
    // clang ends a function that falls off its end so, behind calls that may never come back.
    if (broken != null && isReachedWithoutACall(ret.block())) {
      return function.undefined(
          ret,
          "This returns %s, but the result of %s is marked %s. That is undefined, and callers are optimised as if it could not happen."
              .formatted(value, own.name(), broken));
    }
    var alloca = Address.of(ret, 0, module).alloca();
    return alloca == null || own.has("presplitcoroutine")
        ? null
        : function
            .undefined(
                ret,
                "This returns the address of %s, which ends with the function. Each access through the result is undefined, so the optimiser deletes the stores to it."
                    .formatted(alloca.result()))
            .withRelated(function.span(alloca), "The alloca");
  }

  /** A loop with no way out and no effect, on the branch that closes it. */
  private @Nullable Diagnostic endless(Inst branch) {
    var last = branch.block();
    if (branch.operandCount() != 1 || last.successors().get(0).index() > last.index()) {
      return null;
    }
    var seen = new HashSet<Block>();
    var block = last;
    for (; seen.add(block); block = block.successors().get(0)) {
      if (block.successors().size() != 1
          || block.index() > last.index()
          || block.instructions().stream().anyMatch(Promises::makesProgress)) {
        return null;
      }
    }
    var promise = Stream.of("mustprogress", "willreturn").filter(function.own::has).findFirst();
    return !block.equals(last) || promise.isEmpty()
        ? null
        : function
            .undefined(
                branch,
                "This loop never ends and has no effect, but %s is marked %s. The optimiser may delete it with all code that leads to it. Remove the attribute, or call llvm.sideeffect in the loop."
                    .formatted(function.own.name(), promise.get()))
            .withRelated(function.own.nameSpan(), "Marked " + promise.get());
  }

  private static boolean makesProgress(Inst inst) {
    return switch (inst.opcode()) {
      case LOAD, STORE -> !inst.syntax().flags().isEmpty();
      case FENCE, CMPXCHG, ATOMICRMW -> true;
      default -> mayNotReturn(inst);
    };
  }

  /** Any call may be the one that does not come back. */
  static boolean isReachedWithoutACall(Block end) {
    return Walks.leadingTo(
            List.of(end), block -> block.instructions().stream().noneMatch(Promises::mayNotReturn))
        .stream()
        .anyMatch(block -> block.index() == 0);
  }

  static boolean mayNotReturn(Inst inst) {
    return inst.opcode().isCall()
        && !inst.syntax().calls("llvm.dbg")
        && !inst.syntax().calls("llvm.lifetime");
  }

  private @Nullable Diagnostic written(Inst inst) {
    var accesses = Access.of(inst, module);
    if (accesses.isEmpty() || !accesses.get(0).writes()) {
      return null;
    }
    var own = function.own;
    var address = Address.of(inst, accesses.get(0).operand(), module);
    var local = address.local();
    boolean throughParameter = local != null && local.kind() == Local.Kind.PARAMETER;
    var attributes =
        throughParameter
            ? own.parameter(function.body.locals().indexOf(local))
            : Map.<String, String>of();
    if (attributes.containsKey("byval")) {
      return null;
    }
    var consequence = "Callers are optimised as if the memory kept its value.";
    for (var promise : List.of("readonly", "readnone")) {
      if (attributes.containsKey(promise)) {
        return function.undefined(
            inst,
            "This writes through %s, which is marked %s. %s"
                .formatted(local, promise, consequence));
      }
    }
    var target = writesNothing == null ? null : throughParameter ? local : address.global(function);
    return target == null
        ? null
        : function
            .undefined(
                inst,
                "This writes %s %s, but %s is marked %s. %s"
                    .formatted(
                        throughParameter ? "through" : "to",
                        target,
                        own.name(),
                        writesNothing,
                        consequence))
            .withRelated(own.nameSpan(), "Marked " + writesNothing);
  }
}
