package dev.irlens.codegen.spill;

import com.google.common.collect.LinkedHashMultimap;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Sums up what a function spills: by variable, else by the loop that computes the values. */
final class SpillGroups {
  private static final int MOST_GROUPS = 3;
  private static final String OTHERS = "";

  private final Snapshot snapshot;
  private final SourceNames names;
  private final Map<Name, Body> bodies = new HashMap<>();
  private final Map<Block, String> loops = new HashMap<>();

  SpillGroups(Snapshot snapshot, SourceNames names) {
    this.snapshot = snapshot;
    this.names = names;
  }

  /** A sentence, or nothing where no value is known. */
  Optional<String> describe(Collection<Site> values) {
    var groups = LinkedHashMultimap.<String, Site>create();
    values.forEach(site -> groups.put(groupOf(site), site));
    var largest =
        groups.asMap().entrySet().stream()
            .filter(group -> !group.getKey().equals(OTHERS))
            .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
            .limit(MOST_GROUPS)
            .toList();
    var parts = new ArrayList<String>();
    var rest = new ArrayList<>(values);
    for (var group : largest) {
      var members = group.getValue();
      parts.add(
          members.size() == 1
              ? names.nameOf(members.iterator().next())
              : members.size() + " values " + group.getKey());
      rest.removeAll(members);
    }
    if (rest.size() + parts.size() <= MOST_GROUPS) {
      rest.forEach(site -> parts.add(names.nameOf(site)));
    } else if (!rest.isEmpty()) {
      parts.add(rest.size() + (parts.isEmpty() ? " values" : " more"));
    }
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of("Spilled: " + String.join(", ", parts) + ".");
  }

  private String groupOf(Site site) {
    var variable = names.variable(site);
    if (variable.isPresent()) {
      var whole = variable.get().whole().describe();
      return variable.get().inferred()
          ? whole.replaceFirst("^probably ", "that are probably of ")
          : "of " + whole;
    }
    var body =
        bodies.computeIfAbsent(
            site.function(), name -> Body.of(snapshot.function(name).orElseThrow()));
    if (site.instruction() < 0) {
      return OTHERS;
    }
    return loops.computeIfAbsent(
        body.instructions().get(site.instruction()).block(),
        block -> {
          var header = body.dominators().loopHeader(block);
          return header == null ? OTHERS : "of the loop " + header.label();
        });
  }
}
