package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.knowledge.Uniformity;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The control-flow graph of a function, with what LLVM did in each block. Lines count from 0. */
public record FlowGraph(String function, List<Node> nodes, List<Edge> edges) {
  private static final int LONGEST_LINE = 60;
  private static final int MOST_LINES = 6;

  /**
   * A block.
   *
   * @param preview its first and last instructions, cut short
   * @param divergent whether the lanes of a GPU may leave it by different edges
   */
  public record Node(
      String name,
      int line,
      int endLine,
      int instructions,
      List<String> preview,
      boolean suspends,
      boolean divergent,
      int spills,
      int reloads) {}

  /** An edge between nodes, by their places in the list. */
  public record Edge(int from, int to, String label) {}

  /** With the spills of one run, and its divergent branches if those are known. */
  public static FlowGraph of(
      Snapshot snapshot, List<Spill> spills, @Nullable Uniformity uniformity, Part function) {
    var body = Body.of(function);
    var text = snapshot.text();
    var stored =
        indices(
            spills.stream()
                .flatMap(
                    spill ->
                        Stream.concat(
                            spill.stores().stream(),
                            spill.values().stream().map(Annotated.Origin::site))),
            function);
    var reloaded = indices(spills.stream().flatMap(spill -> spill.reloads().stream()), function);
    var nodes = new ArrayList<Node>();
    var edges = new ArrayList<Edge>();
    for (var block : body.blocks()) {
      var span = block.span().shift(function.start());
      var all = block.instructions();
      var preview =
          preview(Lists.transform(all, inst -> text.slice(inst.span().shift(function.start()))));
      nodes.add(
          new Node(
              block.label().name().spelling(),
              text.position(span.start()).line(),
              text.position(span.end()).line(),
              all.size(),
              preview,
              all.stream().anyMatch(inst -> Coroutines.isSuspend(inst.syntax())),
              uniformity != null
                  && block.successors().size() > 1
                  && uniformity.isDivergent(requireNonNull(block.last())),
              (int) all.stream().filter(inst -> stored.contains(inst.index())).count(),
              (int) all.stream().filter(inst -> reloaded.contains(inst.index())).count()));
      for (int i = 0; i < block.successors().size(); i++) {
        edges.add(
            new Edge(
                block.index(),
                block.successors().get(i).index(),
                label(requireNonNull(block.last()), i)));
      }
    }
    return new FlowGraph(String.valueOf(function.name()), nodes, edges);
  }

  /** The first and the last of some instructions, cut short. */
  static List<String> preview(List<String> all) {
    return IntStream.range(0, all.size())
        .filter(i -> i < MOST_LINES - 1 || i == all.size() - 1)
        .mapToObj(
            i ->
                i == MOST_LINES - 2 && all.size() > MOST_LINES
                    ? "... " + (all.size() - MOST_LINES + 1) + " more"
                    : shorten(all.get(i)))
        .toList();
  }

  private static Set<Integer> indices(Stream<Site> sites, Part function) {
    return sites
        .filter(site -> site.function().equals(function.name()))
        .map(Site::instruction)
        .collect(Collectors.toSet());
  }

  private static String label(Inst terminator, int edge) {
    return switch (terminator.opcode()) {
      case BR -> terminator.operandCount() == 1 ? "" : edge == 0 ? "true" : "false";
      case INVOKE -> edge == 0 ? "" : "unwind";
      case SWITCH -> edge == 0 ? "default" : "" + terminator.operand(2 * edge).integer();
      default -> "";
    };
  }

  private static String shorten(String instruction) {
    var line = instruction.replaceAll("\\s+", " ").replaceFirst(", !\\w.*", "");
    return line.length() <= LONGEST_LINE ? line : line.substring(0, LONGEST_LINE - 3) + "...";
  }
}
