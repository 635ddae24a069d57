package dev.irlens.codegen.backend;

import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
}
