package dev.irlens.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DominatorsTest {
  @Property(tries = 200, seed = "4")
  void aBlockDominatesWhatCannotBeReachedWithoutIt(@ForAll long seed) {
    var random = new Random(seed);
    int count = 2 + random.nextInt(10);
    var text =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    "b%d: br i1 true, label %%b%d, label %%b%d\n"
                        .formatted(i, 1 + random.nextInt(count - 1), 1 + random.nextInt(count - 1)))
            .collect(joining("", "define void @f() {\n", "}"));
    var body = Body.of(Snapshot.of(text).functions().get(0));
    for (var above : body.blocks()) {
      var reached = new HashSet<Block>();
      visit(body.blocks().get(0), above, reached);
      body.blocks()
          .forEach(
              below ->
                  assertThat(body.dominators().dominates(above, below))
                      .isEqualTo(!reached.contains(below)));
    }
  }

  private static void visit(Block block, Block avoided, Set<Block> reached) {
    if (!block.equals(avoided) && reached.add(block)) {
      block.successors().forEach(next -> visit(next, avoided, reached));
    }
  }
}
