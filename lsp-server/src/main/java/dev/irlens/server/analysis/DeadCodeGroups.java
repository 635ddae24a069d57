package dev.irlens.server.analysis;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;

/** Lets one dead alloca and one dead instruction speak for the others of their function. */
final class DeadCodeGroups {
  private record Group(Code code, int function) {}

  private DeadCodeGroups() {}

  /** The gravest of a group, and among those the first, counts the others, which become quiet. */
  static void form(List<Diagnostic> findings, Snapshot snapshot) {
    var groups = new HashMap<Group, List<Integer>>();
    for (int i = 0; i < findings.size(); i++) {
      var each = findings.get(i);
      if (each.code().marksDeadCode() && !each.quiet()) {
        var group = new Group(each.code(), snapshot.partAt(each.span().start()).start());
        groups.computeIfAbsent(group, none -> new ArrayList<>()).add(i);
      }
    }
    groups.forEach(
        (group, members) -> {
          int others = members.size() - 1;
          if (others > 0) {
            int first =
                Collections.min(members, Comparator.comparing(i -> findings.get(i).severity()));
            var speaker = findings.get(first);
            var noun = group.code == Code.DEAD_ALLOCA ? "alloca" : "instruction";
            var count =
                "\nThe function has " + others + " more dead " + noun + (others == 1 ? "." : "s.");
            members.forEach(i -> findings.set(i, findings.get(i).quieted()));
            findings.set(first, speaker.withMessage(speaker.message() + count));
          }
        });
  }
}
