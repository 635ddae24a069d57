package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.MirPressures;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The JSON of the pressure in a machine function, in the shape that {@link KernelRows} has. */
public final class MirPressureRow {
  private MirPressureRow() {}

  public static ObjectNode of(KernelRows rows, String function, Run run, MirPressures.Found found) {
    var json =
        rows.rows()
            .about(function)
            .put("target", run.target().name())
            .put("run", run.id())
            .put("estimated", false);
    var lines = json.putArray("lines");
    var live = json.putArray("liveAtPeak");
    var peak = found.peak();
    if (peak == null || !(run.target().backend() instanceof Gpu gpu)) {
      return json.put("note", "There is no count: " + found.whyNot() + ".");
    }
    int most = peak.counts().registers();
    json.put("method", "llc's count of the virtual registers, as the function stands")
        .put("unit", gpu.registerName())
        .put("peak", most)
        .put("peakLine", rows.lineOf(peak.instruction().span()));
    var limit = found.limit();
    if (limit != null) {
      json.put("limit", limit.registers())
          .put("limitText", limit.sentence() + ".")
          .put("excess", Math.max(0, most - limit.registers() - limit.spare()));
    }
    for (var point : found.points()) {
      var row = rows.add(lines, point.instruction().span(), point.counts().registers());
      new TreeMap<>(point.counts().kinds()).forEach((kind, count) -> row.put(kind.key(), count));
    }
    var byWidth = new TreeMap<Integer, List<String>>();
    found
        .live()
        .forEach(
            (name, width) -> byWidth.computeIfAbsent(width, none -> new ArrayList<>()).add(name));
    byWidth
        .descendingMap()
        .forEach(
            (width, names) -> {
              var group =
                  live.addObject()
                      .put("description", "registers with " + width * Integer.SIZE + " live bits");
              names.forEach(group.put("registers", width * names.size()).putArray("values")::add);
            });
    return json;
  }
}
