package dev.irlens.passes.knowledge;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the call or the loop of one function that a remark's location stands for. */
final class Placement {
  private final Snapshot snapshot;
  private final Name function;
  private final Body body;
  private final Map<Name, Set<Name>> callees;
  private final Map<Name, Optional<Site>> calls = new HashMap<>();

  /** {@code callees} remembers what each function calls, and may be shared. */
  Placement(Snapshot snapshot, Name function, Map<Name, Set<Name>> callees) {
    this.snapshot = snapshot;
    this.function = function;
    this.callees = callees;
    body = Body.of(snapshot.function(function).orElseThrow());
  }

  /** The only call through which another function's code can have come here. */
  @Nullable Site callLeadingTo(Name other) {
    return calls.computeIfAbsent(other, this::search).orElse(null);
  }

  private Optional<Site> search(Name other) {
    var leading = new ArrayList<Inst>();
    var fruitless = new HashSet<>(Set.of(function));
    for (var inst : body.instructions()) {
      var callee = inst.syntax().callee();
      if (callee != null && leading.size() < 2 && leads(callee, other, fruitless)) {
        leading.add(inst);
      }
    }
    return leading.size() == 1 ? Optional.of(Site.of(function, leading.get(0))) : Optional.empty();
  }

  private boolean leads(Name from, Name to, Set<Name> fruitless) {
    var seen = new HashSet<Name>();
    var pending = new ArrayDeque<>(List.of(from));
    while (!pending.isEmpty()) {
      var name = pending.pop();
      if (name.equals(to)) {
        return true;
      } else if (!fruitless.contains(name) && seen.add(name)) {
        pending.addAll(callees.computeIfAbsent(name, this::calledBy));
      }
    }
    fruitless.addAll(seen);
    return false;
  }

  private Set<Name> calledBy(Name caller) {
    var called = new HashSet<Name>();
    for (var inst :
        snapshot.function(caller).map(part -> Body.of(part).instructions()).orElse(List.of())) {
      var callee = inst.syntax().callee();
      if (callee != null) {
        called.add(callee);
      }
    }
    return called;
  }

  /**
   * The header of the loop that is meant, unless there are two that may be. LLVM locates a loop at
   * the branch into it, which rotation makes a copy of the header's own.
   *
   * @param anywhere whether the site may be any instruction of the loop, as that of a reason is
   */
  @Nullable Name loopOf(Site site, boolean anywhere) {
    if (site.instruction() < 0) {
      return null;
    }
    var inst = body.instructions().get(site.instruction());
    var block = inst.block();
    var headers = new HashSet<Block>();
    for (var next : inst.opcode().isTerminator() ? block.successors() : List.<Block>of()) {
      var header = enteredAt(next, block);
      if (header != null) {
        headers.add(header);
      }
    }
    var around = body.dominators().loopHeader(block);
    boolean straightIn = !headers.isEmpty() && block.successors().size() == 1;
    if (around != null
        && !straightIn
        && (around.equals(block) || (anywhere && headers.isEmpty()))) {
      headers.add(around);
    }
    return headers.size() == 1 ? headers.iterator().next().label().name() : null;
  }

  /** The loop that an edge leads into, maybe through blocks that passes merge away. */
  private @Nullable Block enteredAt(Block next, Block from) {
    var seen = new HashSet<Block>();
    for (var block = next; seen.add(block); block = block.successors().get(0)) {
      if (block.equals(body.dominators().loopHeader(block))) {
        return body.dominators().dominates(block, from) ? null : block;
      } else if (block.successors().size() != 1) {
        break;
      }
    }
    return null;
  }
}
