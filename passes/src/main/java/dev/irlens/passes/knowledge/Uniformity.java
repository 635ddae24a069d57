package dev.irlens.passes.knowledge;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Dominators;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What LLVM cannot prove to be the same in all lanes of a wave, in one function.
 *
 * @param instructions the indices of the divergent values and branches
 * @param parameters the divergent ones
 */
public record Uniformity(Set<Integer> instructions, Set<Name> parameters) {
  private static final Pattern FUNCTION = Pattern.compile("UniformityInfo for function '(.*)':");
  private static final Pattern VALUE = Pattern.compile("\\s*DIVERGENT:\\s+%(irl\\d+_) = .*");
  private static final Pattern PARAMETER = Pattern.compile("\\s*DIVERGENT: .* %(irl\\d+_)");

  /** By function. One that LLVM does not analyse is left out. */
  public static Map<Name, Uniformity> of(
      Printer printer, Collection<Name> functions, Printer.Form form) {
    var log = printer.print(functions, form, "print<uniformity>");
    var all = new HashMap<Name, Uniformity>();
    var current = new Uniformity(new HashSet<>(), new HashSet<>());
    var blocks = Collections.<Block>emptyIterator();
    Block block = null;
    boolean inTerminators = false;
    for (var line : log.text().lines().toList()) {
      var function = FUNCTION.matcher(line);
      if (function.matches()) {
        var name = Name.plain(Name.Space.GLOBAL, function.group(1));
        var part = printer.extract().snapshot().function(name).orElse(null);
        current = new Uniformity(new HashSet<>(), new HashSet<>());
        blocks = part == null ? Collections.emptyIterator() : Body.of(part).blocks().iterator();
        block = null;
        all.put(name, current);
      } else if (line.startsWith("BLOCK ")) {
        // They come in the order of the text.
        block = blocks.hasNext() ? blocks.next() : null;
        inTerminators = false;
      } else if (line.equals("TERMINATORS")) {
        inTerminators = true;
      } else if (block != null && inTerminators && line.contains("DIVERGENT:")) {
        current.instructions.add(requireNonNull(block.last()).index());
      } else {
        var named = (block == null ? PARAMETER : VALUE).matcher(line);
        if (named.matches()) {
          log.annotated()
              .ofName(named.group(1))
              .map(Annotated.Origin::site)
              .ifPresent(current::add);
        }
      }
    }
    return all;
  }

  private void add(Site site) {
    if (site.instruction() < 0) {
      parameters.add(requireNonNull(site.value()));
    } else {
      instructions.add(site.instruction());
    }
  }

  public boolean isDivergent(Inst inst) {
    return instructions.contains(inst.index());
  }

  public boolean isDivergent(Local value) {
    var inst = value.inst();
    return inst == null ? parameters.contains(value.name()) : isDivergent(inst);
  }

  /**
   * The shortest way from a divergent instruction, through what makes each value so, to one that
   * has no such cause. The instruction's own value is not part of it. There is none where the
   * causes only go round a loop.
   */
  public Optional<List<Local>> chain(Inst start, Dominators dominators) {
    var reachedFrom = new HashMap<Local, Optional<Local>>();
    var pending = new ArrayDeque<Local>();
    for (var operand : causes(start, dominators)) {
      if (reachedFrom.putIfAbsent(operand, Optional.empty()) == null) {
        pending.add(operand);
      }
    }
    if (pending.isEmpty()) {
      return Optional.of(List.of());
    }
    while (!pending.isEmpty()) {
      var value = pending.remove();
      var inst = value.inst();
      var operands = inst == null ? List.<Local>of() : causes(inst, dominators);
      if (operands.isEmpty()) {
        var chain = new ArrayList<Local>();
        for (var at = value; at != null; at = requireNonNull(reachedFrom.get(at)).orElse(null)) {
          chain.add(0, at);
        }
        return Optional.of(chain);
      }
      for (var operand : operands) {
        if (reachedFrom.putIfAbsent(operand, Optional.of(value)) == null) {
          pending.add(operand);
        }
      }
    }
    return Optional.empty();
  }

  /** Its divergent operands, and for a phi the condition of the branch whose ways meet there. */
  private List<Local> causes(Inst inst, Dominators dominators) {
    var causes = divergentOperands(inst);
    var block = inst.block();
    boolean joins =
        inst.opcode() == Opcode.PHI
            && block.predecessors().size() > 1
            && block.predecessors().stream().noneMatch(each -> dominators.dominates(block, each));
    var fork = joins ? dominators.immediate(block) : null;
    var branch = fork == null ? null : fork.last();
    if (branch != null && !branch.opcode().isCall() && isDivergent(branch)) {
      causes.addAll(divergentOperands(branch));
    }
    return causes;
  }

  private List<Local> divergentOperands(Inst inst) {
    var operands = new ArrayList<Local>();
    for (int i = 0; i < inst.operandCount(); i++) {
      var operand = inst.local(i);
      if (operand != null && operand.block() == null && isDivergent(operand)) {
        operands.add(operand);
      }
    }
    return operands;
  }
}
