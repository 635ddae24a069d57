package dev.irlens.codegen.nvptx;

import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of local memory that some machine code uses. Without local arrays they are spills. */
final class LocalSlots {
  private static final int WORD = 4;
  private static final Pattern STORE =
      Pattern.compile("\\[R1(?:\\+(-?0x\\p{XDigit}{1,7}))?], R(\\d{1,3})");
  private static final Pattern ADDRESS = Pattern.compile("\\[R1(?:\\+(-?0x\\p{XDigit}{1,7}))?]");

  private record Slot(Set<Site> values, Set<Site> stores, Set<Site> reloads) {}

  private final Map<Integer, Slot> slots = new TreeMap<>();

  LocalSlots(Sass code, String symbol) {
    for (int i = 0; i < code.instructions().size(); i++) {
      var each = code.instructions().get(i);
      var address = ADDRESS.matcher(each.text());
      if (!each.function().equals(symbol)
          || !(each.is("STL") || each.is("LDL"))
          || !address.find()) {
        continue;
      }
      int offset = offset(address);
      var stored = STORE.matcher(each.text());
      int first = each.is("STL") && stored.find() ? Integer.parseInt(stored.group(2)) : -1;
      for (int word = 0; word < words(each.text()); word++) {
        var slot =
            slots.computeIfAbsent(
                offset / WORD + word,
                none ->
                    new Slot(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>()));
        if (each.site() != null) {
          (each.is("STL") ? slot.stores : slot.reloads).add(each.site());
        }
        if (first >= 0) {
          code.writerBefore(i, first + word).ifPresent(slot.values::add);
          code.writeBefore(i, first + word)
              .flatMap(this::reloadedBy)
              .ifPresent(from -> slot.values.addAll(from.values));
        }
      }
    }
  }

  /** {@code ptxas} may move a value from one slot to another. */
  private Optional<Slot> reloadedBy(Sass.Write write) {
    var address = ADDRESS.matcher(write.instruction().text());
    return write.instruction().is("LDL") && address.find()
        ? Optional.ofNullable(slots.get(offset(address) / WORD + write.word()))
        : Optional.empty();
  }

  private static int offset(Matcher address) {
    return address.group(1) == null ? 0 : Integer.decode(address.group(1));
  }

  private static int words(String instruction) {
    return instruction.contains(".128") ? 4 : instruction.contains(".64") ? 2 : 1;
  }

  int count() {
    return slots.size();
  }

  /** A line's machine code also computes parts of its value, and addresses, so none is exact. */
  List<Spill> spills(Name function, String target) {
    var spills = new ArrayList<Spill>();
    for (var slot : slots.values()) {
      var values =
          slot.values.stream()
              .filter(site -> site.value() != null)
              .map(site -> new Annotated.Origin(site, false))
              .toList();
      var stores = values.isEmpty() ? List.copyOf(slot.stores) : List.<Site>of();
      spills.add(
          new Spill(
              function, target, spills.size(), WORD, values, stores, List.copyOf(slot.reloads)));
    }
    return spills;
  }
}
