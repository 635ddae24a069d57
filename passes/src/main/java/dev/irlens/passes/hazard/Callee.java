package dev.irlens.passes.hazard;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The header of a function, as its calls have to respect it. */
final class Callee {
  final Statement.Signature header;
  private final Snapshot snapshot;
  private final Placed placed;
  private final List<Attribute> attributes;
  private final Set<String> keys = new HashSet<>();
  private final Map<Integer, Map<String, String>> parameters = new HashMap<>();

  Callee(Snapshot snapshot, Placed placed, Statement.Signature header) {
    this.snapshot = snapshot;
    this.placed = placed;
    this.header = header;
    attributes = snapshot.attributes(header);
    attributes.forEach(each -> keys.add(each.key()));
  }

  Name name() {
    return header.name().name();
  }

  Span nameSpan() {
    return placed.nameSpan();
  }

  boolean has(String attribute) {
    return keys.contains(attribute);
  }

  /** Whether a word, such as a linkage or an attribute of the result, stands before its type. */
  boolean hasPrefix(String word) {
    return Attribute.find(header.prefix(), word).isPresent();
  }

  /** The attributes of a parameter, as {@link Words} gives them; none for a variadic argument. */
  Map<String, String> parameter(int index) {
    return index >= header.parameters().size()
        ? Map.of()
        : parameters.computeIfAbsent(
            index,
            none ->
                Words.in(
                    snapshot
                        .text()
                        .slice(header.parameters().get(index).span().shift(placed.base()))));
  }

  /** The attribute by which it promises to write no memory at all, as it is written. */
  @Nullable String promiseNotToWrite() {
    for (var each : attributes) {
      if (each.key().equals("readnone") || each.key().equals("readonly")) {
        return each.key();
      } else if (each.key().equals("memory")) {
        var text = textOf(each);
        return text.contains("write") ? null : text;
      }
    }
    return null;
  }

  private String textOf(Attribute attribute) {
    var holder = placed;
    for (var ref : header.refs()) {
      var group =
          ref.name().space() == Name.Space.ATTRIBUTES
              ? snapshot.definition(ref.name()).orElse(null)
              : null;
      if (group != null
          && !header.suffix().contains(attribute)
          && group.statement() instanceof Statement.AttributeGroup own
          && own.attributes().contains(attribute)) {
        holder = group;
      }
    }
    return snapshot.text().slice(attribute.span().shift(holder.base()));
  }
}
