package dev.irlens.server.features;

import com.google.common.collect.Lists;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirBlock;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.mir.MirVerdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The edges between the blocks of a machine function. Where the text lists no successors, only the
 * target knows whether a block falls through, so that is open until {@code llc} has said it.
 */
public record MirFlow(List<MirBlock> blocks, List<Edge> edges) {
  /** Between blocks, by their places. */
  record Edge(int from, int to, boolean certain) {}

  /** With what {@code llc} has said of the file, if it has. */
  public static MirFlow of(MirFunction function, @Nullable MirVerdict verdict) {
    var blocks = function.body().blocks();
    var confirmed = verdict == null ? null : verdict.successors().get(function.name());
    var places = new HashMap<String, Integer>();
    blocks.forEach(block -> places.putIfAbsent(block.number().id(), block.index()));
    var edges = new LinkedHashSet<Edge>();
    for (var block : blocks) {
      int from = block.index();
      if (confirmed != null && confirmed.size() == blocks.size()) {
        confirmed.get(from).forEach(to -> edges.add(new Edge(from, to, true)));
        continue;
      }
      var listed = block.successors();
      for (var each : listed != null ? listed : operandBlocks(block)) {
        Optional.ofNullable(places.get(each.id()))
            .ifPresent(to -> edges.add(new Edge(from, to, true)));
      }
      if (listed == null
          && from + 1 < blocks.size()
          && !edges.contains(new Edge(from, from + 1, true))) {
        edges.add(new Edge(from, from + 1, false));
      }
    }
    return new MirFlow(blocks, List.copyOf(edges));
  }

  public FlowGraph graph(Snapshot snapshot, MirFunction function) {
    var text = snapshot.text();
    var nodes = new ArrayList<FlowGraph.Node>();
    for (var block : blocks) {
      var lines = Lists.transform(block.instructions(), each -> snapshot.written(each.span()));
      nodes.add(
          new FlowGraph.Node(
              block.label().text(),
              text.position(block.span().start()).line(),
              text.position(block.span().end()).line(),
              lines.size(),
              FlowGraph.preview(lines),
              false,
              false,
              0,
              0));
    }
    return new FlowGraph(
        function.irName().toString(),
        nodes,
        edges.stream()
            .map(
                each ->
                    new FlowGraph.Edge(each.from, each.to, each.certain ? "" : "may fall through"))
            .toList());
  }

  private static List<Mention> operandBlocks(MirBlock block) {
    return block.instructions().stream()
        .filter(each -> !each.opcode().is("PHI") && !each.opcode().is("G_PHI"))
        .flatMap(each -> each.mentions().stream())
        .filter(each -> each.kind() == Mention.Kind.BLOCK)
        .toList();
  }
}
