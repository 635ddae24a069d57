package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Edit;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Numbers the registers or the blocks of a machine function from 0, in the order of the text. */
final class MirNumbering {
  private MirNumbering() {}

  /** Those that would change something. */
  static List<Rewrite> rewrites(MirFunction function) {
    return Stream.of(
            Rewrite.attempt("Renumber virtual registers", () -> registers(function)),
            Rewrite.attempt("Renumber blocks", () -> blocks(function)))
        .filter(each -> !each.isEmpty())
        .toList();
  }

  /** Those that nothing defines come last. */
  private static List<Edit> registers(MirFunction function) {
    var all = numbered(function, Mention.Kind.REGISTER);
    var order = new LinkedHashSet<>(definitions(all));
    all.forEach(each -> order.add(each.id()));
    return edits(function, all, order);
  }

  private static List<Edit> blocks(MirFunction function) {
    var all = numbered(function, Mention.Kind.BLOCK);
    var labels = definitions(all);
    var order = new LinkedHashSet<String>();
    for (var label : labels) {
      if (!order.add(label)) {
        throw new Refused(
            "bb."
                + label
                + " is defined twice, so its uses could mean either. Give one another number.");
      }
    }
    for (var each : all) {
      if (!order.contains(each.id())) {
        throw new Refused(
            each.title()
                + " is not defined, and could come to mean another block. Mend that first.");
      }
    }
    return edits(function, all, order);
  }

  private static List<Mention> numbered(MirFunction function, Mention.Kind kind) {
    return function.mentions().stream()
        .filter(each -> each.kind() == kind && each.isNumbered())
        .toList();
  }

  private static List<String> definitions(List<Mention> mentions) {
    return mentions.stream()
        .filter(each -> each.role() == Mention.Role.DEFINITION)
        .map(Mention::id)
        .toList();
  }

  private static List<Edit> edits(MirFunction function, List<Mention> mentions, Set<String> order) {
    var numbers = new HashMap<String, String>();
    order.forEach(id -> numbers.put(id, Integer.toString(numbers.size())));
    var edits = new ArrayList<Edit>();
    for (var each : mentions) {
      var number = requireNonNull(numbers.get(each.id()));
      if (!number.equals(each.id())) {
        edits.add(new Edit(each.idSpan(), number));
      }
    }
    if (!edits.isEmpty()) {
      MirRename.requireReadable(function);
    }
    return edits;
  }
}
