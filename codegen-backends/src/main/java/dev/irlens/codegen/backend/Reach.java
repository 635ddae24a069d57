package dev.irlens.codegen.backend;

import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What a function names, directly or through the functions and globals that it names. */
public final class Reach {
  private Reach() {}

  /** Each global or function, with the function that names it first. The nearest come first. */
  public static Map<Name, Name> of(Snapshot snapshot, Name function) {
    var users = new LinkedHashMap<Name, Name>();
    var pending = new ArrayDeque<>(List.of(function));
    while (!pending.isEmpty()) {
      var entity = pending.pop();
      var body = snapshot.function(entity);
      var user = body.isPresent() ? entity : users.getOrDefault(entity, function);
      for (var placed : body.map(Part::statements).orElseGet(() -> snapshot.definitions(entity))) {
        for (var ref : placed.statement().refs()) {
          var name = ref.name();
          if (name.space() == Name.Space.GLOBAL
              && !name.equals(function)
              && users.putIfAbsent(name, user) == null) {
            pending.add(name);
          }
        }
      }
    }
    return users;
  }

  /** Of the wanted functions that it reaches, the internal ones that no other entry does. */
  public static List<Name> onlyFrom(Snapshot snapshot, Name function, Predicate<Name> isWanted) {
    Predicate<Name> isInternal = name -> new Header(snapshot, name).hasPrefix("internal|private");
    var own =
        new ArrayList<>(
            of(snapshot, function).keySet().stream().filter(isWanted.and(isInternal)).toList());
    for (var part : snapshot.functions()) {
      var other = part.name();
      if (!own.isEmpty() && other != null && !other.equals(function) && !isInternal.test(other)) {
        own.removeAll(of(snapshot, other).keySet());
      }
    }
    return own;
  }
}
