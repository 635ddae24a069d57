package dev.irlens.codegen.compare;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.passes.blame.Pass;
import java.util.List;

/**
 * The passes without which a figure of a function is better.
 *
 * @param culprits the best first
 * @param tried how many passes were left out, each by itself
 * @param notes on what could not be tried
 */
public record Blame(
    String symbol,
    Figure figure,
    long value,
    List<Culprit> culprits,
    int tried,
    List<String> notes) {
  /**
   * A pass, or several that make up for each other.
   *
   * @param without the figure of the whole module's run without them
   * @param instructions how to leave them out
   */
  public record Culprit(List<Pass> passes, long without, String instructions) {
    public String name() {
      return passes.stream().map(Pass::name).collect(joining("+"));
    }

    public String tool() {
      return passes.stream().map(Pass::tool).distinct().collect(joining("+"));
    }
  }
}
