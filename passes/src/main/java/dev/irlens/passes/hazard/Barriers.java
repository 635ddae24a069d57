package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.passes.knowledge.Printer;
import dev.irlens.passes.knowledge.Uniformity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Barriers that only some threads may reach. LLVM calls all that it cannot prove uniform divergent,
 * so it is only asked about branches that the text computes from a thread's id.
 */
public final class Barriers {
  /** A barrier, and a branch that decides whether it is reached. */
  private record Suspect(Subject function, Inst barrier, Inst branch, Inst id) {}

  private Barriers() {}

  public static List<Diagnostic> underDivergence(Printer printer, Collection<Name> functions) {
    var snapshot = printer.extract().snapshot();
    var module = new ModuleFacts(snapshot);
    var suspects = new ArrayList<Suspect>();
    for (var name : functions) {
      var part = snapshot.function(name).orElse(null);
      if (part != null && mentionsABarrier(part)) {
        addSuspects(new Subject(module, part), suspects);
      }
    }
    if (suspects.isEmpty()) {
      return List.of();
    }
    var names = suspects.stream().map(each -> each.function.own.name()).distinct().toList();
    var uniformity = Uniformity.of(printer, names, Printer.Form.AFTER_SROA);
    var found = new LinkedHashMap<Inst, Diagnostic>();
    for (var each : suspects) {
      var known = uniformity.get(each.function.own.name());
      if (known != null && known.isDivergent(each.branch)) {
        found.putIfAbsent(each.barrier, explain(each));
      }
    }
    return List.copyOf(found.values());
  }

  private static boolean mentionsABarrier(Part function) {
    return function.section().chunks().stream()
        .anyMatch(chunk -> chunk.text().contains("barrier") || chunk.text().contains("bar.sync"));
  }

  private static Diagnostic explain(Suspect suspect) {
    var function = suspect.function;
    return Diagnostic.of(
            Code.CONVERGENCE,
            Severity.INFORMATION,
            function.span(suspect.barrier),
            "Only some threads may reach this barrier: the branch on %s depends on %s, and LLVM finds it divergent. Unless all threads of a group go the same way, they hang or pass too early."
                .formatted(suspect.branch.local(0), suspect.id.syntax().callee()))
        .withRelated(function.span(suspect.branch), "The divergent branch")
        .withRelated(function.span(suspect.id), "The thread's id");
  }

  private static void addSuspects(Subject function, List<Suspect> suspects) {
    var running = function.running();
    var sources = fromThreadIds(running, function);
    if (running.stream().noneMatch(inst -> isBranch(inst) && sources.containsKey(inst))) {
      return;
    }
    var direct = new HashMap<Block, List<Inst>>();
    for (var barrier : running) {
      if (!LaneOperations.isBarrierOfAll(barrier, function)) {
        continue;
      }
      var seen = new HashSet<Inst>();
      var pending = new ArrayDeque<>(List.of(barrier.block()));
      while (!pending.isEmpty()) {
        for (var branch : direct.computeIfAbsent(pending.remove(), b -> deciding(b, function))) {
          if (seen.add(branch)) {
            pending.add(branch.block());
            var id = sources.get(branch);
            if (id != null) {
              suspects.add(new Suspect(function, barrier, branch, id));
            }
          }
        }
      }
    }
  }

  /** For each instruction that is computed from a thread's id, the call that gives the id. */
  private static Map<Inst, Inst> fromThreadIds(List<Inst> running, Subject function) {
    var sources = new HashMap<Inst, Inst>();
    var pending = new ArrayDeque<Inst>();
    for (var inst : running) {
      if (LaneOperations.isThreadId(inst)) {
        sources.put(inst, inst);
        pending.add(inst);
      }
    }
    while (!pending.isEmpty()) {
      var inst = pending.remove();
      var result = inst.result();
      for (var use : result == null ? List.<Local.Use>of() : result.uses()) {
        var next = use.isReal() ? carrier(inst, use, function) : null;
        if (next != null && sources.putIfAbsent(next, requireNonNull(sources.get(inst))) == null) {
          pending.add(next);
        }
      }
    }
    return sources;
  }

  /** What holds a value after a use of it. Memory other than a variable may hold anything. */
  private static @Nullable Inst carrier(Inst value, Local.Use use, Subject function) {
    var user = requireNonNull(use.user());
    if (user.opcode() == Opcode.STORE) {
      var variable = use.operand() == 0 ? Address.of(user, 1, function.module).alloca() : null;
      return variable != null && variable.syntax().type() instanceof Type.Int ? variable : null;
    } else if (user.opcode() == Opcode.LOAD) {
      boolean ofVariable =
          value.opcode() == Opcode.ALLOCA || value.opcode() == Opcode.ADDRSPACECAST;
      return ofVariable && Address.of(user, 0, function.module).alloca() != null ? user : null;
    }
    return user.opcode().group() == Opcode.Group.EFFECT ? null : user;
  }

  /**
   * The branches with one way that must pass the block and one that can return without. A way that
   * ends in a trap is neither.
   */
  private static List<Inst> deciding(Block block, Subject function) {
    var blocks = function.body.blocks();
    var exits =
        blocks.stream().filter(each -> requireNonNull(each.last()).opcode() == Opcode.RET).toList();
    var avoiding = Walks.leadingTo(exits, each -> !each.equals(block));
    var reaching = Walks.leadingTo(List.of(block), each -> true);
    var branches = new ArrayList<Inst>();
    for (var each : blocks) {
      var last = requireNonNull(each.last());
      if (isBranch(last)
          && each.successors().stream().anyMatch(avoiding::contains)
          && each.successors().stream()
              .anyMatch(next -> reaching.contains(next) && !avoiding.contains(next))) {
        branches.add(last);
      }
    }
    return branches;
  }

  private static boolean isBranch(Inst inst) {
    return (inst.opcode() == Opcode.BR || inst.opcode() == Opcode.SWITCH)
        && inst.operandCount() > 1;
  }
}
