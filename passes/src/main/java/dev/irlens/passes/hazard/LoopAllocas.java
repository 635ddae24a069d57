package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.dead.DeadCode;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Allocas that take more stack on each turn of a loop. */
final class LoopAllocas implements Check {
  private final Subject function;
  private final Map<Block, Boolean> growing = new HashMap<>();

  LoopAllocas(Subject function) {
    this.function = function;
  }

  @Override
  public @Nullable Diagnostic on(Inst inst) {
    if (inst.opcode() != Opcode.ALLOCA
        || inst.block().index() == 0
        || requireNonNull(inst.result()).uses().isEmpty()
        || !growing.computeIfAbsent(inst.block(), LoopAllocas::repeatsWithoutRestore)) {
      return null;
    }
    var module = function.module;
    var size = module.layout.allocated(inst.syntax());
    if (size.equals(OptionalLong.of(0))) {
      return null;
    }
    boolean fixed = inst.operandCount() == 0 || inst.local(0) == null;
    var keepers = new LinkedHashSet<String>();
    boolean movable = fixed && inst.syntax().flags().isEmpty() && staysInItsTurn(inst, keepers);
    var found =
        function.warning(
            Code.ALLOCA_IN_LOOP,
            inst,
            "%s takes %s stack on each turn of its loop, and none comes back before %s returns. A long loop overflows the stack. %s"
                .formatted(
                    inst.result(),
                    size.isPresent() && module.knowsSizeOf(inst.syntax().type())
                        ? size.getAsLong()
                            + (size.getAsLong() == 1 ? " more byte of" : " more bytes of")
                        : "more",
                    function.own.name(),
                    fixed
                        ? "If the turns can share the memory, move it to the entry block."
                        : "If no later turn needs it, put llvm.stacksave and llvm.stackrestore"
                            + " around it."));
    return movable ? found.withFix(new Fix.Hoist(List.copyOf(keepers))) : found;
  }

  /** A restore on any way round counts, as the ways that lack it may never be taken. */
  private static boolean repeatsWithoutRestore(Block block) {
    var after = Sets.newHashSet(Walks.from(ConstantBranches.taken(block), ConstantBranches::taken));
    var cycle = Walks.leadingTo(List.of(block), after::contains);
    for (var member : cycle) {
      for (var inst : member.instructions()) {
        if (inst.syntax().calls("llvm.stackrestore")) {
          return false;
        }
      }
    }
    return !cycle.isEmpty();
  }

  /** Whether the function itself keeps no address for a later turn. Notes the callees that may. */
  private boolean staysInItsTurn(Inst alloca, Set<String> keepers) {
    var pending = new ArrayDeque<>(List.of(alloca));
    while (!pending.isEmpty()) {
      for (var use : requireNonNull(pending.pop().result()).uses()) {
        var user = use.user();
        if (user == null || !use.isReal()) {
          continue;
        }
        if (DeadCode.isAddress(user, use.operand())) {
          pending.add(user);
        } else if (user.opcode().isCall()) {
          if (mayKeep(user, use.operand())) {
            keepers.add(Objects.toString(user.syntax().callee(), "the callee"));
          }
        } else if (Access.of(user, function.module).stream()
            .noneMatch(access -> access.operand() == use.operand())) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean mayKeep(Inst call, int operand) {
    var syntax = call.syntax();
    if (Stream.of("llvm.lifetime", "llvm.memcpy", "llvm.memmove", "llvm.memset")
        .anyMatch(syntax::calls)) {
      return false;
    }
    var callee = function.module.function(syntax.callee());
    var attributes = new HashMap<>(function.attributes(call, operand));
    if (callee != null && operand > 0) {
      attributes.putAll(callee.parameter(operand - 1));
    }
    return !attributes.containsKey("nocapture")
        && !attributes.containsKey("byval")
        && !attributes.containsValue("captures(none)");
  }
}
