package dev.irlens.passes.parts;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Deals the definitions of a module out to parts. Those that are tied stay together. */
public final class Partition {
  /**
   * From about so many characters or bytes of bitcode on, starting one more tool is a small cost.
   */
  public static final int PART_SIZE = Integer.getInteger("irlens.partSize", 256 << 10);

  /** Assembly that may define a label or a macro, which the whole file shares. */
  private static final Pattern DEFINING_ASSEMBLY =
      Pattern.compile(" asm [a-z ]*\"[^\"]*?(?:\\w:(?![:\\w]+[}.: ])|\\.(?:macro|set|equ)|=)");

  /**
   * LLVM copies these into options of the target, where they stay for the functions that follow.
   */
  private static final List<String> LINGERING_ATTRIBUTES =
      Stream.of("unsafe", "no-infs", "no-nans", "no-signed-zeros", "approx-func")
          .map(kind -> "\"" + kind + "-fp-math\"=\"true\"")
          .toList();

  private final PrintedModule module;
  private final MutableGraph<Entity> ties = GraphBuilder.undirected().allowsSelfLoops(true).build();

  public Partition(PrintedModule module) {
    this.module = module;
    for (var each : module.entities()) {
      if (each.kind() == Entity.Kind.FUNCTION || each.kind() == Entity.Kind.VARIABLE) {
        ties.addNode(each);
      }
    }
    tieAll(each -> each.text().contains(" asm ") && DEFINING_ASSEMBLY.matcher(each.text()).find());
    tieAllUnlessAgreedOn(LINGERING_ATTRIBUTES);
    tieComdats();
  }

  public PrintedModule module() {
    return module;
  }

  public void tie(Entity one, Entity other) {
    ties.putEdge(one, other);
  }

  /** Keeps the functions and variables of a kind together. */
  public void tieAll(Predicate<Entity> kind) {
    var all = ties.nodes().stream().filter(kind).toList();
    all.forEach(each -> ties.putEdge(all.get(0), each));
  }

  /** Keeps the module whole if only some of its functions have one of these in their attributes. */
  public void tieAllUnlessAgreedOn(List<String> settings) {
    if (!settings.stream().allMatch(module::functionsAgreeOn)) {
      tieAll(any -> true);
    }
  }

  /** Keeps each function and variable with those that it names. */
  public void tieUses() {
    for (var user : List.copyOf(ties.nodes())) {
      module.usedBy(user).stream()
          .filter(ties.nodes()::contains)
          .forEach(used -> ties.putEdge(user, used));
    }
  }

  /** None where the module cannot be cut, or gains nothing by it. */
  public List<ModulePart> parts(Dealing dealing) {
    var shares = dealing.shares(groups());
    if (shares.size() < 2 || hasWhatCannotBeCut()) {
      return List.of();
    }
    var parts = new ArrayList<ModulePart>();
    long room = 2L * module.text().length() + (long) shares.size() * 4096;
    for (var share : shares) {
      var part = PartWriter.write(module, share);
      parts.add(part);
      // Debug information may draw most of a module into each of its parts.
      room -= part.module().length;
      if (room < 0) {
        return List.of();
      }
    }
    return parts;
  }

  /** The least part that has a function, unless the module cannot be cut. */
  public Optional<ModulePart> partWith(String symbol) {
    var function = ties.nodes().stream().filter(each -> each.symbol().equals(symbol)).findFirst();
    if (function.isEmpty() || hasWhatCannotBeCut()) {
      return Optional.empty();
    }
    var tied = Graphs.reachableNodes(ties, function.get());
    return Optional.of(PartWriter.write(module, List.copyOf(tied)));
  }

  /** The members of a comdat stay or go together. */
  private void tieComdats() {
    var firstMembers = new HashMap<Entity, Entity>();
    for (var member : List.copyOf(ties.nodes())) {
      for (var used : module.usedBy(member)) {
        if (used.kind() == Entity.Kind.COMDAT) {
          ties.putEdge(firstMembers.computeIfAbsent(used, none -> member), member);
        }
      }
    }
  }

  /** The definitions that are tied to each other. */
  private List<List<Entity>> groups() {
    var groups = new ArrayList<List<Entity>>();
    var seen = new HashSet<Entity>();
    for (var first : ties.nodes()) {
      if (!seen.contains(first)) {
        var group = ImmutableList.copyOf(Traverser.forGraph(ties).breadthFirst(first));
        seen.addAll(group);
        groups.add(group);
      }
    }
    return groups;
  }

  /** The symbol of a function without a name is its place among the others. */
  private boolean hasWhatCannotBeCut() {
    return module.text().contains("blockaddress(")
        || hasSymbolTwice()
        || module.all(Entity.Kind.COMMON).stream()
            .anyMatch(each -> !each.text().matches("(?s)(%|target |source_filename ).*"))
        || module.all(Entity.Kind.FUNCTION).stream()
            .anyMatch(each -> Character.isDigit(each.name().charAt(1)));
  }

  /** Names that differ only in the mark against mangling may clash in the whole module. */
  private boolean hasSymbolTwice() {
    return ties.nodes().stream().map(Entity::symbol).distinct().count() < ties.nodes().size();
  }
}
