package dev.irlens.server.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Says which rows of a baseline each new row is to be compared with, among those of one function,
 * target and flags. Rows of the same run belong together. Others may too: a baseline can have been
 * made with another pipeline, or by a release whose rows name no run.
 */
final class Counterparts {
  /** A new row, with the id of its run and its figures as a report has them. */
  record Row<T>(String run, JsonNode json, T value) {}

  private Counterparts() {}

  /** Where it cannot be told which old row is meant, a new one gets all that it may be. */
  static <T> Map<Row<T>, List<JsonNode>> of(List<Row<T>> rows, Collection<JsonNode> baseline) {
    var pairs = new LinkedHashMap<Row<T>, List<JsonNode>>();
    var oldLeft = new ArrayList<>(baseline);
    var newLeft = new ArrayList<Row<T>>();
    for (var row : rows) {
      var same = baseline.stream().filter(old -> isOf(row.run, old)).toList();
      oldLeft.removeAll(same);
      if (same.isEmpty()) {
        newLeft.add(row);
      } else {
        pairs.put(row, same);
      }
    }
    // A report that names no runs gives those with equal figures only one row.
    var unmatched = List.copyOf(oldLeft);
    oldLeft.removeIf(old -> newLeft.stream().anyMatch(row -> hasSameFigures(row, old)));
    newLeft.removeIf(row -> unmatched.stream().anyMatch(old -> hasSameFigures(row, old)));
    var distinct = new ArrayList<Row<T>>();
    for (var row : newLeft) {
      if (distinct.stream().noneMatch(other -> hasSameFigures(row, other.json))) {
        distinct.add(row);
      }
    }
    for (var row : unmatched.isEmpty() ? List.<Row<T>>of() : newLeft) {
      int place = Iterables.indexOf(distinct, other -> hasSameFigures(row, other.json));
      pairs.put(row, oldLeft.size() == distinct.size() ? List.of(oldLeft.get(place)) : unmatched);
    }
    return pairs;
  }

  private static boolean isOf(String run, JsonNode old) {
    return old.path("run").asText().equals(run)
        || old.path("alsoIn").valueStream().anyMatch(other -> other.asText().equals(run));
  }

  private static boolean hasSameFigures(Row<?> row, JsonNode old) {
    return row.json.properties().stream()
        .filter(field -> field.getValue().isNumber())
        .allMatch(field -> old.path(field.getKey()).asText().equals(field.getValue().asText()));
  }
}
