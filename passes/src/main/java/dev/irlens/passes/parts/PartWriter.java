package dev.irlens.passes.parts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes some definitions with all that they name. Attribute groups and metadata are numbered anew,
 * so that a part stays the same, byte for byte, when the rest of the module changes.
 */
final class PartWriter {
  /** It lists kernels, and a part needs only the entries of its own. */
  private static final String ANNOTATIONS = "!nvvm.annotations = ";

  private final PrintedModule module;
  private final Set<Entity> own;
  private final Map<Entity, String> taken = new HashMap<>();
  private final Map<String, String> numbers = new LinkedHashMap<>();
  private final Deque<String> pending = new ArrayDeque<>();
  private final Set<String> hollow = new HashSet<>();

  private PartWriter(PrintedModule module, List<Entity> own) {
    this.module = module;
    this.own = Set.copyOf(own);
  }

  static ModulePart write(PrintedModule module, List<Entity> own) {
    var writer = new PartWriter(module, own);
    module.all(Entity.Kind.COMMON).forEach(writer::take);
    own.forEach(writer::take);
    module.all(Entity.Kind.NAMED_METADATA).forEach(writer::take);
    while (!writer.pending.isEmpty()) {
      module.named(writer.pending.pop()).ifPresent(writer::take);
    }
    return new ModulePart(
        writer.text().getBytes(UTF_8),
        Set.copyOf(writer.hollow),
        own.stream().anyMatch(Entity::makesCalls));
  }

  private void take(Entity entity) {
    if (taken.containsKey(entity)) {
      return;
    }
    var shown = entity;
    if (entity.kind() == Entity.Kind.FUNCTION && !own.contains(entity)) {
      hollow.add(entity.symbol());
      shown = new Entity(entity.kind(), entity.hollow());
    } else if (entity.text().startsWith(ANNOTATIONS)) {
      shown = new Entity(entity.kind(), ownAnnotations(entity));
    } else if (isNumbered(entity)) {
      numbers.put(entity.name(), entity.name().substring(0, 1) + numbers.size());
    }
    taken.put(entity, shown.text());
    pending.addAll(shown.mentions());
  }

  private String ownAnnotations(Entity list) {
    return module.usedBy(list).stream()
        .filter(node -> module.usedBy(node).stream().anyMatch(own::contains))
        .map(Entity::name)
        .collect(joining(", ", ANNOTATIONS + "!{", "}"));
  }

  private String text() {
    var ordered = new ArrayList<Entity>();
    module.entities().stream()
        .filter(each -> !isNumbered(each) && taken.containsKey(each))
        .forEach(ordered::add);
    numbers.keySet().forEach(name -> ordered.add(module.named(name).orElseThrow()));
    var out = new StringBuilder();
    ordered.forEach(each -> appendRenumbered(taken.getOrDefault(each, ""), out));
    return out.toString();
  }

  private void appendRenumbered(String text, StringBuilder out) {
    int[] copied = {0};
    Mentions.visit(
        text,
        (start, end) -> {
          var number = numbers.get(text.substring(start, end));
          if (number != null) {
            out.append(text.substring(copied[0], start)).append(number);
            copied[0] = end;
          }
        });
    out.append(text.substring(copied[0])).append('\n');
  }

  private static boolean isNumbered(Entity entity) {
    return entity.kind() == Entity.Kind.ATTRIBUTES || entity.kind() == Entity.Kind.METADATA;
  }
}
