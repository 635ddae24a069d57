package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.diff.Notation;
import dev.irlens.passes.diff.Renumbering;
import dev.irlens.passes.log.DumpLog;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** One change of a function in a log of dumps. Steps count from 1. */
public record DumpReport(int step, DumpLog.Change change) {
  /** A row for each change, without its texts. */
  public static ArrayNode passes(DumpLog log, String function) throws IOException {
    var rows = JsonReport.object().arrayNode();
    log.visit(
        function,
        change -> {
          rows.add(new DumpReport(rows.size() + 1, change).row());
          return true;
        });
    return rows;
  }

  public static DumpReport pass(DumpLog log, String function, int step) throws IOException {
    var seen = new AtomicInteger();
    var found = new ArrayList<DumpLog.Change>();
    log.visit(function, change -> seen.incrementAndGet() != step || !found.add(change));
    if (found.isEmpty()) {
      throw new SettingsException("The list has " + seen + " passes, and no number " + step + ".");
    }
    return new DumpReport(step, found.get(0));
  }

  private ObjectNode row() {
    return JsonReport.object()
        .put("step", step)
        .put("pass", change.pass())
        .put("title", change.title())
        .put("machine", change.machine())
        .put("partial", change.partial())
        .put("linesBefore", change.before().lines().count())
        .put("linesAfter", change.after().lines().count());
  }

  /** The row with both texts, and their diff as {@code text}. */
  public ObjectNode json() {
    var notation = change.machine() ? Notation.MACHINE_IR : Notation.IR;
    var sides = Renumbering.of(change.before(), change.after(), notation);
    return row()
        .put("before", sides.leftText())
        .put("after", sides.rightText())
        .put("text", sides.unifiedDiff("before " + change.pass(), "after " + change.pass()))
        .put("language", "diff");
  }
}
