package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.codegen.compare.FigureChange;
import dev.irlens.passes.diff.Renumbering;
import dev.irlens.passes.names.Demangling;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Comparison;
import dev.irlens.server.query.FunctionComparison;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The JSON of a comparison. */
public record ChangeRows(Demangling names) {
  /** The changes, the worst first, and what could not be compared. */
  public ObjectNode of(Comparison comparison, Predicate<String> wanted) {
    var result = JsonNodeFactory.instance.objectNode();
    record Row(Run run, Run base, Comparison.Explained explained) {}
    var rows = new ArrayList<Row>();
    for (var pair : comparison.pairs()) {
      pair.changes().stream()
          .filter(each -> wanted.test(each.change().symbol()))
          .forEach(each -> rows.add(new Row(pair.own().run(), pair.base().run(), each)));
    }
    rows.sort(Comparator.comparing(row -> row.explained.change(), FigureChange.WORST_FIRST));
    var changes = result.putArray("changes");
    for (var row : rows) {
      var change = row.explained.change();
      about(changes.addObject(), change.symbol(), row.run)
          .put("baseRun", row.base.id())
          .put("figure", change.figure().key())
          .put("base", change.base())
          .put("value", change.value())
          .put("worse", change.isWorse())
          .put("origin", row.explained.origin().id());
    }
    var notes = result.putArray("notes");
    comparison.pairs().stream()
        .flatMap(pair -> Stream.of(pair.own().run(), pair.base().run()))
        .flatMap(run -> run.caveat().map(caveat -> run.id() + " runs " + caveat + ".").stream())
        .distinct()
        .forEach(notes::add);
    result.put(
        "compared", comparison.pairs().stream().mapToLong(ChangeRows::functionsOfBoth).sum());
    var gaps = result.putArray("uncompared");
    comparison.pairs().forEach(pair -> addGaps(pair, wanted, gaps));
    for (var run : comparison.unpaired()) {
      gaps.addObject()
          .put("run", run.id())
          .put("side", "base")
          .put("message", "The base has no run like " + run.id() + ".");
    }
    return result;
  }

  /** The texts of a function on both sides, and the pass at which they part. */
  public ObjectNode of(FunctionComparison function) {
    var own = function.pair().own().run();
    var result =
        about(JsonNodeFactory.instance.objectNode(), function.symbol(), own)
            .put("summary", function.summary());
    sides(result.putObject("ir"), function.ir(), "optimised IR", "llvm");
    sides(
        result.putObject("assembly"),
        function.assembly(),
        "assembly",
        own.target().backend().language());
    var first = function.firstPass();
    if (first != null) {
      var pass = result.putObject("firstPass").put("pass", first.pass()).put("tool", first.tool());
      sides(
          pass, first.sides(), "after " + first.pass(), first.own().isMachineIr() ? "mir" : "llvm");
    }
    return result;
  }

  private static long functionsOfBoth(Comparison.Pair pair) {
    return pair.own().output().assembly().keySet().stream()
        .filter(pair.base().output().assembly()::containsKey)
        .count();
  }

  private static void sides(ObjectNode json, Renumbering sides, String title, String language) {
    json.put("base", sides.leftText())
        .put("value", sides.rightText())
        .put("language", language)
        .put("diff", sides.unifiedDiff("base: " + title, "now: " + title));
  }

  private void addGaps(Comparison.Pair pair, Predicate<String> wanted, ArrayNode gaps) {
    var base = pair.base().output();
    var own = pair.own().output();
    var all = new LinkedHashSet<String>();
    List.of(own.failures(), base.failures()).forEach(each -> all.addAll(each.keySet()));
    if (!all.contains("")) {
      List.of(own.assembly(), base.assembly()).forEach(each -> all.addAll(each.keySet()));
    }
    for (var symbol : all) {
      boolean compared = own.assembly().containsKey(symbol) && base.assembly().containsKey(symbol);
      if (compared || !(symbol.isEmpty() || wanted.test(symbol))) {
        continue;
      }
      var failure = own.failures().get(symbol);
      var baseFailure = base.failures().get(symbol);
      var gap = about(gaps.addObject(), symbol, pair.own().run());
      if (failure != null) {
        gap.put("side", baseFailure == null ? "value" : "both")
            .put("error", true)
            .put("message", failure);
      } else if (baseFailure != null) {
        gap.put("side", "base").put("error", true).put("message", "In the base: " + baseFailure);
      } else if (own.assembly().containsKey(symbol)) {
        gap.put("side", "base").put("message", "The base has no code for it.");
      } else {
        gap.put("side", "value").put("message", "Only the base has code for it.");
      }
    }
  }

  private ObjectNode about(ObjectNode row, String symbol, Run run) {
    if (!symbol.isEmpty()) {
      row.put("function", symbol);
    }
    names.full(symbol).ifPresent(full -> row.put("demangled", full));
    names.brief(symbol).ifPresent(brief -> row.put("title", brief));
    return row.put("target", run.target().name()).put("run", run.id()).put("runTitle", run.title());
  }
}
