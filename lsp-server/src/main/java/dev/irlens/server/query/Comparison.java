package dev.irlens.server.query;

import dev.irlens.codegen.compare.FigureChange;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * How the runs of a text differ from those of a base.
 *
 * @param unpaired the runs for which the base has none
 */
public record Comparison(List<Pair> pairs, List<Run> unpaired) {
  /** Where a difference comes from. */
  public enum Origin {
    /** Only the texts differ. */
    INPUT,
    TARGET,
    MIDDLE_END,
    BACK_END,
    BOTH,
    /** Neither {@code llc} compiles the other's IR. */
    UNKNOWN;

    public String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** A change, and where it comes from. */
  public record Explained(FigureChange change, Origin origin) {}

  /** Two runs and what differs between them, the worst first. */
  public record Pair(Side base, Side own, List<Explained> changes) {}

  /** Compares the runs that are picked. Those that the text has besides help to pair them. */
  public static Comparison of(Queries queries, RunPicker picker, List<Side> base) {
    var all = new RunPicker(null, picker.target(), -1).toCompile(queries);
    var pairs = new ArrayList<Pair>();
    var unpaired = new ArrayList<Run>();
    for (var own : Side.own(queries, picker)) {
      var among = all.contains(own.run()) ? all : List.of(own.run());
      var other = Side.counterpart(own.run(), among, base).orElse(null);
      if (other == null) {
        unpaired.add(own.run());
      } else {
        pairs.add(new Pair(other, own, new Crossing(queries, other, own).explain()));
      }
    }
    return new Comparison(pairs, unpaired);
  }
}
