package dev.irlens.passes.checks;

import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the functions of a test that a tool prints under another name. */
final class PrintedNames {
  private PrintedNames() {}

  /** The function of the test for each printed name that is not simply its own. */
  static Map<Name, Name> origins(Snapshot snapshot, List<Name> printed) {
    var own = snapshot.functions().stream().map(Part::name).filter(Objects::nonNull).toList();
    var origins = new HashMap<Name, Name>();

    // LLVM numbers unnamed functions anew, and keeps their order.
    var ownNumbers = numbered(own);
    var printedNumbers = numbered(printed);
    if (ownNumbers.size() == printedNumbers.size()) {
      for (int i = 0; i < ownNumbers.size(); i++) {
        origins.put(printedNumbers.get(i), ownNumbers.get(i));
      }
    }

    // A pass may put @f.suffix in the place of @f.
    var ownNames = Set.copyOf(own);
    var printedNames = Set.copyOf(printed);
    for (var name : printed) {
      var stem = Name.plain(Name.Space.GLOBAL, name.plain().replaceFirst("\\.\\w+$", ""));
      if (!ownNames.contains(name) && ownNames.contains(stem) && !printedNames.contains(stem)) {
        origins.put(name, stem);
      }
    }
    return origins;
  }

  private static List<Name> numbered(List<Name> names) {
    return names.stream()
        .filter(Name::isNumbered)
        .distinct()
        .sorted(Comparator.comparingLong(Name::number))
        .toList();
  }
}
